#include "mpi/wire.h"

#include <time.h>

int wire_await(int source, int tag) {
    enum { EAGER_POLLS = 200 };
    static const struct timespec nap = {.tv_nsec = 200000};
    MPI_Status about;
    int arrived = 0;
    for (long polls = 0;; polls++) {
        MPI_Iprobe(source, tag, MPI_COMM_WORLD, &arrived, &about);
        if (arrived)
            return about.MPI_SOURCE;
        if (polls > EAGER_POLLS)
            nanosleep(&nap, NULL);
    }
}

void wire_send(int rank, int tag, const void *bytes, size_t size) {
    MPI_Send(bytes, (int)size, MPI_BYTE, rank, tag, MPI_COMM_WORLD);
}

void wire_receive(int rank, int tag, void *bytes, size_t size) {
    wire_await(rank, tag);
    MPI_Recv(bytes, (int)size, MPI_BYTE, rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
