// The functions through which a driver reaches the kernel. See doc.go.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>

#include "_cgo_export.h"

enum { drm_ioctl_type = 'd', render_node = 2, pci_bus = 0, amd_vendor = 0x1002 };

// device is libdrm's drmDevice, and all that it points to. libdrm frees it as one block.
struct device {
	char **nodes;
	int available_nodes, bus_type;
	uint16_t *bus, *identity;

	char *node_names[3];
	uint16_t bus_words[4], identity_words[5];
};

static char *node_name; // NULL until we stand in
static int wants_shim, shim = -1;

void stand_in(char *name, int has_shim) {
	node_name = name;
	wants_shim = has_shim;
}

static int next_ioctl(int fd, unsigned long request, void *argument) {
	int (*next)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
	return next(fd, request, argument);
}

int ask_shim(unsigned long request, void *argument) { return next_ioctl(shim, request, argument); }

int ioctl(int fd, unsigned long request, ...) {
	va_list rest;
	va_start(rest, request);
	void *argument = va_arg(rest, void *);
	va_end(rest);
	if (node_name == NULL || (request >> 8 & 0xff) != drm_ioctl_type) {
		return next_ioctl(fd, request, argument);
	}
	return serveRequest(request, argument);
}

// in_libdrm finds a function that ours hides. RTLD_NEXT would not, since a driver is
// loaded in a scope of its own.
static void *in_libdrm(const char *name) { return dlsym(dlopen("libdrm.so.2", RTLD_LAZY), name); }

static struct device *new_device(void) {
	struct device *d = calloc(1, sizeof *d);
	d->nodes = d->node_names;
	d->nodes[render_node] = node_name;
	d->available_nodes = 1 << render_node;
	d->bus_type = pci_bus;
	d->bus = d->bus_words;
	d->identity = d->identity_words;
	d->identity[0] = amd_vendor;
	return d;
}

int list_devices(uint32_t flags, void *list, int room) {
	int (*real)(uint32_t, struct device **, int) = in_libdrm("drmGetDevices2");
	struct device **devices = list, *shimmed = NULL;
	if (node_name == NULL) {
		return real(flags, devices, room);
	}
	if (wants_shim && shim < 0 && real(flags, &shimmed, 1) > 0) {
		shim = open(shimmed->nodes[render_node], O_RDWR | O_CLOEXEC);
		free(shimmed);
	}
	if (devices != NULL && room > 0) {
		devices[0] = new_device();
	}
	return 1;
}

int describe_device(int fd, uint32_t flags, void *device) {
	int (*real)(int, uint32_t, struct device **) = in_libdrm("drmGetDevice2");
	if (node_name == NULL) {
		return real(fd, flags, device);
	}
	*(struct device **)device = new_device();
	return 0;
}
