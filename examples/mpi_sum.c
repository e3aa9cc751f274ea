/* One sum, on any number of MPI ranks: mpirun -n 3 ./mpi_sum FILE

   The file holds doubles, as NumPy's tofile writes them. Each rank adds its share to an
   accumulator, and MPI merges those in whatever order it likes. */
#include <stdio.h>
#include <stdlib.h>

#include <lastbit/lastbit.h>
#include <mpi.h>

enum { BLOCK = 4096 };

static void require(int holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "mpi_sum: %s\n", complaint);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void check(lb_status status) { require(status == LB_SUCCESS, lb_status_message(status)); }

// NOLINTNEXTLINE(readability-non-const-parameter): this is MPI_User_function
static void merge(void *from, void *into, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        check(lb_accumulator_merge_f64((lb_accumulator_f64 *)into + i,
                                       (lb_accumulator_f64 *)from + i));
}

/* The ranks take the blocks in turn. */
static void add_share(lb_accumulator_f64 *sum, const char *path, long rank, long ranks)
{
    FILE *file = fopen(path, "rb");
    require(file != NULL, "cannot open the file");
    double x[BLOCK];
    for (size_t bytes = sizeof x; bytes == sizeof x; rank += ranks) {
        require(fseek(file, rank * (long)sizeof x, SEEK_SET) == 0, "cannot seek in the file");
        bytes = fread(x, 1, sizeof x, file);
        require(!ferror(file) && bytes % sizeof *x == 0, "the file does not hold whole doubles");
        check(lb_accumulator_add_f64(sum, bytes / sizeof *x, x));
    }
    fclose(file);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    require(argc == 2, "usage: mpi_sum FILE");

    lb_accumulator_f64 sum;
    lb_accumulator_clear_f64(&sum);
    add_share(&sum, argv[1], rank, ranks);

    MPI_Datatype accumulator = MPI_DATATYPE_NULL;
    MPI_Op merging = MPI_OP_NULL;
    MPI_Type_contiguous((int)sizeof sum, MPI_BYTE, &accumulator);
    MPI_Type_commit(&accumulator);
    MPI_Op_create(merge, 1, &merging); /* it commutes */
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, accumulator, merging, MPI_COMM_WORLD);

    double total = 0;
    check(lb_accumulator_round_f64(&sum, &total));
    if (rank == 0)
        printf("%a = %.17g\n", total, total);
    MPI_Op_free(&merging);
    MPI_Type_free(&accumulator);
    MPI_Finalize();
}
