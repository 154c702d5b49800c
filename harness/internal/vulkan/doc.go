// Package vulkan creates pipelines on a real driver, and reads what it says of
// them through VK_KHR_pipeline_executable_properties.
//
// Drivers trust their input, and can crash on it: this package is for worker
// processes.
//
// # The device
//
// The device is made as fossilize-replay makes it. It has the recorded
// application's name, and all its features, except that those which Fossilize
// records are limited to the application's. Those are robustness, shading rates,
// mesh shaders, descriptor buffers and a few more, and they change a driver's
// code. Old archives of DXVK and vkd3d get the features that those engines had but
// were not yet recorded.
//
// A worker keeps its device for as long as its pipelines are from one application.
// BenchmarkKeptDevice in cmd/shaderstat measures the gain.
//
// # Features
//
// A module is checked against the device before the driver sees it, in an archive
// or loose. Its SPIR-V version, capabilities and extensions are looked up in a
// table made from Vulkan's registry. What is newer than the table is left to the
// driver; enablers_gen.go says how to renew it.
package vulkan
