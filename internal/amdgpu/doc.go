// Package amdgpu stands in for the kernel's driver of AMD GPUs, so that RADV can
// submit work on a machine that has none, and we can read what it submitted.
//
// Nothing that is submitted is executed here. The program defines ioctl and two
// functions of libdrm, and so comes before those libraries for a driver that it loads.
// Until [StandIn] is called they only pass calls on. From then on the driver finds one
// device, whose memory is a sparse file of ours.
//
// What the device is, is left to Mesa's drm-shim if one is loaded: that is kept up
// with the driver, and the statistics were measured under it. Otherwise it is a
// Navi 21. The interface is the kernel's own, which does not change.
package amdgpu
