/* duffing devices */
#include "backend/backend.h"
#include "cli/cli.h"

static void print_gpus(const backend_driver *driver) {
    failure why;
    device_count count = {0};
    if (!driver->count(&count, &why))
        printf("no %s: %s\n", driver->name, why.message);
    for (int device = 0; device < count.all; device++) {
        device_info gpu;
        if (driver->describe(device, &gpu, &why))
            printf("%s %d: %s, %s\n", driver->name, device, gpu.name, gpu.details.text);
        else
            printf("%s %d cannot be used: %s\n", driver->name, device, why.message);
    }
}

int command_devices(char **words) {
    failure why;
    device_info cpu;
    if ((*words && !REFUSE(&why, "devices takes no arguments, but has %s", *words)) ||
        !cpu_driver.describe(0, &cpu, &why))
        return complain(&why);
    printf("cpu: %s, %s\n", cpu.name, cpu.details.text);
    for (const backend_driver *const *driver = backend_drivers + 1; *driver; driver++)
        print_gpus(*driver);
    return EXIT_DONE;
}
