/* duffing devices */
#include "backend/cpu.h"
#include "backend/gpu.h"
#include "cli/cli.h"
#include "report/report.h"

static void print_gpus(void) {
    failure why;
    int count = 0;
    if (!gpu_count(&count, &why))
        printf("no gpu: %s\n", why.message);
    for (int device = 0; device < count; device++) {
        gpu_info gpu;
        if (gpu_describe(device, &gpu, &why))
            printf("gpu %d: %s, %.1f GiB of memory, %d multiprocessors, compute capability %d.%d, "
                   "driver for CUDA %d.%d\n",
                   device, gpu.name, (double)gpu.memory / (1 << 30), gpu.multiprocessors, gpu.major,
                   gpu.minor, gpu.driver / 1000, gpu.driver % 1000 / 10);
        else
            printf("gpu %d cannot be used: %s\n", device, why.message);
    }
}

int command_devices(char **words) {
    failure why;
    cpu_info cpu;
    if ((*words && !REFUSE(&why, "devices takes no arguments, but has %s", *words)) ||
        !cpu_describe(&cpu, &why))
        return complain(&why);
    printf("cpu: %s, %d core%s, %d thread%s, instruction set %s\n", cpu.name, cpu.cores,
           plural((size_t)cpu.cores), cpu.threads, plural((size_t)cpu.threads), isa_names[cpu.isa]);
    print_gpus();
    return EXIT_DONE;
}
