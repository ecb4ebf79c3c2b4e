! Sprat for Fortran: products, sweeps and solves on 1-based CSR arrays, in every scalar type.
!
! Each call sets `stat` to SPRAT_OK or to an error, and on an error puts the cause into the optional
! `errmsg`, as `allocate` does. The types below mirror sprat.h, sprat_sweep.h and sprat_solve.h.
! The module is one file, because users' builds name it.
module sprat
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: sprat_from_csr, sprat_mv, sprat_update_values, sprat_free
    public :: sprat_sweep_solve, sprat_sweep_relax, sprat_sweep_shift
    public :: sprat_solve, sprat_solver_from_matrix, sprat_solver_run, sprat_reason

    integer, parameter, public :: SPRAT_OK = 0, SPRAT_ERROR_ARGUMENT = 1, SPRAT_ERROR_INPUT = 2, &
                                  SPRAT_ERROR_MEMORY = 3, SPRAT_ERROR_UNSUPPORTED = 4
    integer, parameter, public :: SPRAT_NO_TRANS = 0, SPRAT_TRANS = 1, SPRAT_CONJ_TRANS = 2
    integer, parameter, public :: SPRAT_GENERAL = 0, SPRAT_SYMMETRIC = 1, SPRAT_HERMITIAN = 2
    integer, parameter, public :: SPRAT_VALUES_CHANGE = 1, SPRAT_NO_SECOND_PLAN = 2, &
                                  SPRAT_STORE_F32 = 4
    integer, parameter, public :: SPRAT_COL_MAJOR = 0, SPRAT_ROW_MAJOR = 1
    integer, parameter, public :: SPRAT_LOWER = 0, SPRAT_UPPER = 1, SPRAT_SSOR = 2, &
                                  SPRAT_ILU0 = 3, SPRAT_IC0 = 4
    integer, parameter, public :: SPRAT_FORWARD = 0, SPRAT_BACKWARD = 1, SPRAT_FORWARD_BACKWARD = 2
    integer, parameter, public :: SPRAT_ANY_METHOD = 0, SPRAT_CG = 1, SPRAT_BICGSTAB = 2, &
                                  SPRAT_LSQR = 3
    integer, parameter, public :: SPRAT_RUNNING = 0, SPRAT_CONVERGED = 1, SPRAT_STEP_LIMIT = 2, &
                                  SPRAT_STAGNATED = 3, SPRAT_BREAKDOWN = 4, SPRAT_NOT_FINITE = 5, &
                                  SPRAT_NOT_SYMMETRIC = 6, SPRAT_NOT_POSITIVE_DEFINITE = 7, &
                                  SPRAT_STOPPED = 8
    integer, parameter :: f64 = 0, f32 = 1, c64 = 2, c32 = 3, i32 = 0, i64 = 1, borrow = 8

    type, abstract :: sprat_handle
        private
        type(c_ptr) :: handle = c_null_ptr
        integer :: scalar = f64
        integer(c_int64_t) :: rows = 0, cols = 0, values = 0
    end type

    type, public, extends(sprat_handle) :: sprat_matrix
    end type

    type, public, extends(sprat_handle) :: sprat_sweep
    end type

    type, public, extends(sprat_handle) :: sprat_solver
    end type

    type, public :: sprat_options
        integer :: base = 1 ! of row_ptr and col_ind
        integer :: symmetry = SPRAT_GENERAL ! otherwise the arrays hold one triangle
        integer :: multiplies = 0, threads = 0, flags = 0
        real(c_double) :: measure_seconds = 0
        integer :: vectors = 0
    end type

    ! What a sweep or a solver is to be.
    type, abstract :: sprat_how
    end type

    type, public, extends(sprat_how) :: sprat_sweep_method
        integer :: kind
        logical :: unit_diagonal = .false.
        real(c_double) :: omega = 0 ! as 1
    end type

    type, public, extends(sprat_how) :: sprat_solver_options
        integer :: method = SPRAT_ANY_METHOD
        character(32) :: preconditioner = ""
        type(sprat_sweep) :: sweep
        type(c_funptr) :: precondition = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
    end type

    type, public :: sprat_problem
        real(c_double) :: rtol = 0, atol = 0
        integer :: max_steps = 0
        logical :: from_guess = .false. ! x holds it
        real(c_double) :: damp = 0, max_condition = 0
        type(c_funptr) :: monitor = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
    end type

    type, public, bind(c) :: sprat_result
        integer(c_int) :: outcome = SPRAT_RUNNING
        integer(c_int32_t) :: lsqr_stop = 0
        type(c_ptr), private :: reason = c_null_ptr
        integer(c_int64_t) :: steps = 0
        real(c_double) :: residual = 0, b_norm = 0
        real(c_double) :: damped_residual = 0, normal_residual = 0, matrix_norm = 0, &
                          condition = 0, x_norm = 0
        integer(c_int64_t), private :: reserved(8) = 0
    end type

    ! An array of one vector or several.
    type :: operand
        type(c_ptr) :: address
        integer(c_int64_t) :: count, stride
        integer :: layout
    end type

    type, bind(c) :: c_csr
        integer(c_int64_t) :: rows, cols
        integer(c_int) :: scalar, index
        type(c_ptr) :: row_ptr, col_ind, values
        integer(c_int32_t) :: base
        integer(c_int) :: symmetry
        integer(c_int64_t) :: reserved(4) = 0
    end type

    type, bind(c) :: c_options
        integer(c_int64_t) :: multiplies
        integer(c_int32_t) :: threads, flags
        real(c_double) :: measure_seconds
        type(c_ptr) :: force = c_null_ptr
        integer(c_int64_t) :: store_bytes = 0
        integer(c_intptr_t) :: tasks(2) = 0, allocator(3) = 0
        integer(c_int64_t) :: vectors = 0, reserved(7) = 0
    end type

    type, bind(c) :: c_product
        integer(c_int) :: op
        type(c_ptr) :: alpha, x, beta, y = c_null_ptr, z, dot = c_null_ptr
        integer(c_int64_t) :: vectors = 0, ldx = 0, ldz = 0
        integer(c_int) :: layout = 0
        integer(c_int32_t) :: padded = 0
        integer(c_int64_t) :: reserved(4) = 0
    end type

    type, bind(c) :: c_sweep_method
        integer(c_int) :: kind
        integer(c_int32_t) :: unit_diagonal
        real(c_double) :: omega
        integer(c_int64_t) :: reserved(4) = 0
    end type

    type, bind(c) :: c_sweep_info
        integer(c_int64_t) :: rows, entries, values_given
        integer(c_int) :: scalar
        integer(c_int32_t) :: threads
        integer(c_int64_t) :: plan_bytes
        real(c_double) :: shift
        type(c_ptr) :: isa, plan
        integer(c_int64_t) :: reserved(8)
    end type

    type, bind(c) :: c_solver_options
        integer(c_int) :: method = SPRAT_ANY_METHOD
        type(c_ptr) :: preconditioner = c_null_ptr, sweep = c_null_ptr
        type(c_funptr) :: precondition = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
        integer(c_int64_t) :: reserved(8) = 0
    end type

    type, bind(c) :: c_problem
        type(c_ptr) :: b, x, guess
        real(c_double) :: rtol, atol
        integer(c_int64_t) :: max_steps
        type(c_funptr) :: monitor
        type(c_ptr) :: context
        integer(c_int32_t) :: monitor_reads_x = 0
        real(c_double) :: damp, max_condition
        type(c_ptr) :: variance = c_null_ptr
        integer(c_int64_t) :: reserved(8) = 0
    end type

    abstract interface
        integer(c_int) function c_updater(a, values) bind(c)
            import
            type(c_ptr), value :: a, values
        end function
        subroutine c_freer(a) bind(c)
            import
            type(c_ptr), value :: a
        end subroutine
    end interface
    procedure(c_updater), bind(c, name="sprat_update_values") :: c_update_values
    procedure(c_updater), bind(c, name="sprat_sweep_update_values") :: c_sweep_update_values
    procedure(c_updater), bind(c, name="sprat_solver_update_values") :: c_solver_update_values
    procedure(c_freer), bind(c, name="sprat_free") :: c_free
    procedure(c_freer), bind(c, name="sprat_sweep_free") :: c_sweep_free
    procedure(c_freer), bind(c, name="sprat_solver_free") :: c_solver_free

    interface
        integer(c_int) function c_from_csr(a, csr, options) bind(c, name="sprat_from_csr")
            import
            type(c_ptr), intent(out) :: a
            type(c_csr), intent(in) :: csr
            type(c_options), intent(in) :: options
        end function
        integer(c_int) function c_multiply(a, product) bind(c, name="sprat_multiply")
            import
            type(c_ptr), value :: a
            type(c_product) :: product
        end function
        integer(c_int) function c_sweep_from_csr(s, csr, method, options) &
            bind(c, name="sprat_sweep_from_csr")
            import
            type(c_ptr), intent(out) :: s
            type(c_csr), intent(in) :: csr
            type(c_sweep_method), intent(in) :: method
            type(c_options), intent(in) :: options
        end function
        integer(c_int) function c_sweep_solve_many(s, op, layout, count, b, ldb, x, ldx) &
            bind(c, name="sprat_sweep_solve_many")
            import
            type(c_ptr), value :: s, b, x
            integer(c_int), value :: op, layout
            integer(c_int64_t), value :: count, ldb, ldx
        end function
        integer(c_int) function c_sweep_relax(s, direction, b, guess, x) &
            bind(c, name="sprat_sweep_relax")
            import
            type(c_ptr), value :: s, b, guess, x
            integer(c_int), value :: direction
        end function
        integer(c_int) function c_sweep_describe(s, info) bind(c, name="sprat_sweep_describe")
            import
            type(c_ptr), value :: s
            type(c_sweep_info), intent(out) :: info
        end function
        integer(c_int) function c_solver_from_csr(s, csr, how, options) &
            bind(c, name="sprat_solver_from_csr")
            import
            type(c_ptr), intent(out) :: s
            type(c_csr), intent(in) :: csr
            type(c_solver_options), intent(in) :: how
            type(c_options), intent(in) :: options
        end function
        integer(c_int) function c_solver_from_matrix(s, a, how) &
            bind(c, name="sprat_solver_from_matrix")
            import
            type(c_ptr), intent(out) :: s
            type(c_ptr), value :: a
            type(c_solver_options), intent(in) :: how
        end function
        integer(c_int) function c_solver_run(s, problem, result) bind(c, name="sprat_solver_run")
            import
            type(c_ptr), value :: s
            type(c_problem), intent(in) :: problem
            type(sprat_result), intent(inout) :: result
        end function
        type(c_ptr) function c_last_error() bind(c, name="sprat_last_error")
            import
        end function
        integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
            import
            type(c_ptr), value :: text
        end function
    end interface

    ! The specifics at the end of this file let the compiler check types. Each makes one call.
    interface sprat_from_csr
        module procedure from_f64_i32, from_f32_i32, from_c64_i32, from_c32_i32, &
                         from_f64_i64, from_f32_i64, from_c64_i64, from_c32_i64
    end interface
    interface sprat_mv
        module procedure mv_f64, mv_f32, mv_c64, mv_c32
    end interface
    interface sprat_update_values
        module procedure update_f64, update_f32, update_c64, update_c32
    end interface
    interface sprat_free
        module procedure sprat_free, free_sweep, free_solver
    end interface
    interface sprat_sweep_solve
        module procedure invert_f64, invert_f32, invert_c64, invert_c32
    end interface
    interface sprat_sweep_relax
        module procedure relax_f64, relax_f32, relax_c64, relax_c32
    end interface
    interface sprat_solver_run
        module procedure run_f64, run_f32, run_c64, run_c32
    end interface
    interface sprat_solve
        module procedure solve_f64_i32, solve_f32_i32, solve_c64_i32, solve_c32_i32, &
                         solve_f64_i64, solve_f32_i64, solve_c64_i64, solve_c32_i64
    end interface

contains

    ! ---- Handles ---------------------------------------------------------------------------------

    subroutine create(a, rows, cols, index, row_ptr, col_ind, scalar, values, stat, errmsg, &
                      options, how)
        class(sprat_handle), intent(inout) :: a
        integer, intent(in) :: rows, cols, index, scalar
        type(*), intent(in), contiguous, target :: row_ptr(:), col_ind(:), values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        type(sprat_options) :: o
        type(c_csr) :: csr
        type(c_options) :: settings

        if (present(options)) o = options
        stat = SPRAT_ERROR_INPUT
        a%rows = rows
        a%cols = cols
        a%scalar = scalar
        if (too_short("row_ptr", row_ptr, a%rows + 1, errmsg)) return
        if (rows >= 0) a%values = index_at(address(row_ptr), index, a%rows + 1) - o%base
        if (too_short("col_ind", col_ind, a%values, errmsg)) return
        if (too_short("values", values, a%values, errmsg)) return
        csr = c_csr(rows, cols, scalar, index, address(row_ptr), address(col_ind), &
                    address(values), o%base, o%symmetry)
        settings = c_options(o%multiplies, o%threads, o%flags, o%measure_seconds, vectors=o%vectors)

        stat = SPRAT_ERROR_ARGUMENT
        select type (a)
        class is (sprat_sweep)
            call create_sweep(a, csr, settings, stat, errmsg, how)
        class is (sprat_solver)
            call create_solver(a, csr, settings, stat, errmsg, how)
        class default
            if (refused(present(how), "only a sweep or a solver takes how", errmsg)) return
            stat = c_from_csr(a%handle, csr, settings)
            call explain(stat, errmsg)
        end select
    end subroutine

    subroutine update(a, scalar, values, stat, errmsg)
        class(sprat_handle), intent(inout) :: a
        integer, intent(in) :: scalar
        type(*), intent(in), contiguous, target :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg

        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(a, scalar, errmsg)) return
        if (too_short("values", values, a%values, errmsg)) return
        select type (a)
        class is (sprat_sweep)
            stat = c_sweep_update_values(a%handle, address(values))
        class is (sprat_solver)
            stat = c_solver_update_values(a%handle, address(values))
        class default
            stat = c_update_values(a%handle, address(values))
        end select
        call explain(stat, errmsg)
    end subroutine

    subroutine sprat_free(a)
        type(sprat_matrix), intent(inout) :: a
        call c_free(a%handle)
        a%handle = c_null_ptr
    end subroutine

    subroutine free_sweep(a)
        type(sprat_sweep), intent(inout) :: a
        call c_sweep_free(a%handle)
        a%handle = c_null_ptr
    end subroutine

    subroutine free_solver(a)
        type(sprat_solver), intent(inout) :: a
        call c_solver_free(a%handle)
        a%handle = c_null_ptr
    end subroutine

    ! ---- Products --------------------------------------------------------------------------------

    subroutine multiply(a, op, scalar, factors, x, y, stat, errmsg, layout)
        type(sprat_matrix), intent(in) :: a
        integer, intent(in) :: op, scalar
        type(c_ptr), intent(in) :: factors(2)
        type(*), intent(in), contiguous, target :: x(..)
        type(*), intent(inout), contiguous, target :: y(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        type(operand) :: from, to

        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(a, scalar, errmsg)) return
        if (unfit("x", x, merge(a%cols, a%rows, op == SPRAT_NO_TRANS), layout, from, errmsg)) return
        if (unfit("y", y, merge(a%rows, a%cols, op == SPRAT_NO_TRANS), layout, to, errmsg)) return
        if (unlike(from, to, errmsg)) return
        stat = SPRAT_OK
        if (to%count == 0) return
        stat = c_multiply(a%handle, c_product(op, factors(1), from%address, factors(2), &
                                              z=to%address, vectors=to%count, ldx=from%stride, &
                                              ldz=to%stride, layout=to%layout))
        call explain(stat, errmsg)
    end subroutine

    ! ---- Sweeps ----------------------------------------------------------------------------------

    subroutine create_sweep(m, csr, options, stat, errmsg, how)
        type(sprat_sweep), intent(inout) :: m
        type(c_csr), intent(in) :: csr
        type(c_options), intent(in) :: options
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        class(sprat_how), intent(in), optional :: how
        type(c_sweep_method) :: method

        if (present(how)) then
            select type (how)
            class is (sprat_sweep_method)
                method = c_sweep_method(how%kind, merge(1, 0, how%unit_diagonal), how%omega)
                stat = c_sweep_from_csr(m%handle, csr, method, options)
                call explain(stat, errmsg)
                return
            end select
        end if
        stat = SPRAT_ERROR_ARGUMENT
        if (present(errmsg)) errmsg = "a sweep needs how=sprat_sweep_method(kind)"
    end subroutine

    subroutine invert(m, op, scalar, b, x, stat, errmsg, layout)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: op, scalar
        type(*), intent(in), contiguous, target, optional :: b(..)
        type(*), intent(inout), contiguous, target :: x(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        type(operand) :: from, to

        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(m, scalar, errmsg)) return
        if (unfit("x", x, m%rows, layout, to, errmsg)) return
        from = to
        if (present(b)) then
            if (unfit("b", b, m%rows, layout, from, errmsg)) return
        end if
        if (unlike(from, to, errmsg)) return
        stat = SPRAT_OK
        if (to%count == 0) return
        stat = c_sweep_solve_many(m%handle, op, to%layout, to%count, from%address, from%stride, &
                                  to%address, to%stride)
        call explain(stat, errmsg)
    end subroutine

    subroutine relax(m, direction, scalar, b, x, stat, errmsg, from_zero)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: direction, scalar
        type(*), intent(in), contiguous, target :: b(:)
        type(*), intent(inout), contiguous, target :: x(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        logical, intent(in), optional :: from_zero
        type(c_ptr) :: guess

        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(m, scalar, errmsg)) return
        if (too_short("b", b, m%rows, errmsg)) return
        if (too_short("x", x, m%rows, errmsg)) return
        guess = address(x)
        if (present(from_zero)) then
            if (from_zero) guess = c_null_ptr
        end if
        stat = c_sweep_relax(m%handle, direction, address(b), guess, address(x))
        call explain(stat, errmsg)
    end subroutine

    ! The shift that IC(0) needed; 0 for any other sweep.
    real(c_double) function sprat_sweep_shift(m)
        type(sprat_sweep), intent(in) :: m
        type(c_sweep_info) :: info

        sprat_sweep_shift = 0
        if (c_sweep_describe(m%handle, info) == SPRAT_OK) sprat_sweep_shift = info%shift
    end function

    ! ---- Solvers ---------------------------------------------------------------------------------

    ! The result points into `name`, which has room for the preconditioner's and a null.
    type(c_solver_options) function solver_options(how, name)
        type(sprat_solver_options), intent(in) :: how
        character(kind=c_char, len=*), intent(out), target :: name

        name = trim(adjustl(how%preconditioner))//c_null_char
        solver_options = c_solver_options(how%method, c_null_ptr, how%sweep%handle, &
                                          how%precondition, how%context)
        if (how%preconditioner /= "") solver_options%preconditioner = c_loc(name)
    end function

    subroutine create_solver(s, csr, options, stat, errmsg, how)
        type(sprat_solver), intent(inout) :: s
        type(c_csr), intent(in) :: csr
        type(c_options), intent(in) :: options
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        class(sprat_how), intent(in), optional :: how
        type(sprat_solver_options) :: h
        character(kind=c_char, len=len(h%preconditioner) + 1), target :: name

        if (present(how)) then
            select type (how)
            class is (sprat_solver_options)
                h = how
            class default
                stat = SPRAT_ERROR_ARGUMENT
                if (present(errmsg)) errmsg = "a solver takes how=sprat_solver_options(...)"
                return
            end select
        end if
        stat = c_solver_from_csr(s%handle, csr, solver_options(h, name), options)
        call explain(stat, errmsg)
    end subroutine

    subroutine sprat_solver_from_matrix(s, a, stat, errmsg, how)
        type(sprat_solver), intent(out) :: s
        type(sprat_matrix), intent(in) :: a
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_solver_options), intent(in), optional :: how
        type(sprat_solver_options) :: h
        character(kind=c_char, len=len(h%preconditioner) + 1), target :: name

        if (present(how)) h = how
        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(a, a%scalar, errmsg)) return
        s%rows = a%rows
        s%cols = a%cols
        s%scalar = a%scalar
        stat = c_solver_from_matrix(s%handle, a%handle, solver_options(h, name))
        call explain(stat, errmsg)
    end subroutine

    subroutine run(s, scalar, b, x, result, stat, errmsg, problem)
        type(sprat_solver), intent(inout) :: s
        integer, intent(in) :: scalar
        type(*), intent(in), contiguous, target :: b(:)
        type(*), intent(inout), contiguous, target :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        type(sprat_problem) :: p
        type(c_problem) :: given

        if (present(problem)) p = problem
        stat = SPRAT_ERROR_ARGUMENT
        if (unusable(s, scalar, errmsg)) return
        if (too_short("b", b, s%rows, errmsg)) return
        if (too_short("x", x, s%cols, errmsg)) return
        given = c_problem(address(b), address(x), c_null_ptr, p%rtol, p%atol, p%max_steps, &
                          p%monitor, p%context, damp=p%damp, max_condition=p%max_condition)
        if (p%from_guess) given%guess = given%x
        stat = c_solver_run(s%handle, given, result)
        call explain(stat, errmsg)
    end subroutine

    ! The arrays outlive this solver, so it borrows them.
    subroutine solve(rows, cols, index, row_ptr, col_ind, scalar, values, b, x, result, stat, &
                     errmsg, problem, how, options)
        integer, intent(in) :: rows, cols, index, scalar
        type(*), intent(in), contiguous, target :: row_ptr(:), col_ind(:), values(:), b(:)
        type(*), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        type(sprat_options) :: o
        type(sprat_solver) :: s

        if (present(options)) o = options
        o%flags = ior(o%flags, borrow)
        call create(s, rows, cols, index, row_ptr, col_ind, scalar, values, stat, errmsg, o, how)
        if (stat == SPRAT_OK) call run(s, scalar, b, x, result, stat, errmsg, problem)
        call free_solver(s)
    end subroutine

    ! The outcome in words.
    character(200) function sprat_reason(result)
        type(sprat_result), intent(in) :: result

        sprat_reason = "no solve has run"
        if (c_associated(result%reason)) call copy_text(result%reason, sprat_reason)
    end function

    ! ---- Arrays and messages ---------------------------------------------------------------------

    type(c_ptr) function address(array)
        type(*), contiguous, target :: array(..)
        address = c_null_ptr
        if (size(array, kind=c_int64_t) > 0) address = c_loc(array)
    end function

    integer(c_int64_t) function index_at(array, index, place)
        type(c_ptr), intent(in) :: array
        integer, intent(in) :: index
        integer(c_int64_t), intent(in) :: place
        integer(c_int32_t), pointer :: narrow(:)
        integer(c_int64_t), pointer :: wide(:)

        if (index == i32) then
            call c_f_pointer(array, narrow, [place])
            index_at = narrow(place)
        else
            call c_f_pointer(array, wide, [place])
            index_at = wide(place)
        end if
    end function

    logical function refused(wrong, cause, errmsg)
        logical, intent(in) :: wrong
        character(*), intent(in) :: cause
        character(*), intent(inout), optional :: errmsg

        refused = wrong
        if (wrong .and. present(errmsg)) errmsg = cause
    end function

    logical function too_few(name, given, things, needed, errmsg)
        character(*), intent(in) :: name, things
        integer(c_int64_t), intent(in) :: given, needed
        character(*), intent(inout), optional :: errmsg
        character(100) :: cause

        too_few = given < needed
        if (.not. (too_few .and. present(errmsg))) return
        write (cause, "(a, ' has ', i0, 1x, a, ' but needs ', i0)") name, given, things, needed
        errmsg = cause
    end function

    logical function too_short(name, array, needed, errmsg)
        character(*), intent(in) :: name
        type(*), intent(in) :: array(:)
        integer(c_int64_t), intent(in) :: needed
        character(*), intent(inout), optional :: errmsg

        too_short = too_few(name, size(array, kind=c_int64_t), "elements", needed, errmsg)
    end function

    ! Describes array(length), array(length, count) or, in SPRAT_ROW_MAJOR, array(count, length).
    logical function unfit(name, array, length, layout, found, errmsg)
        character(*), intent(in) :: name
        type(*), intent(in), contiguous, target :: array(..)
        integer(c_int64_t), intent(in) :: length
        integer, intent(in), optional :: layout
        type(operand), intent(out) :: found
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: extents(2)

        found = operand(address(array), 1, 0, SPRAT_COL_MAJOR)
        if (rank(array) == 1) then
            unfit = too_few(name, size(array, kind=c_int64_t), "elements", length, errmsg)
            return
        end if
        unfit = rank(array) /= 2
        if (unfit) then
            if (present(errmsg)) errmsg = name//" must have one dimension or two"
            return
        end if
        extents = [size(array, 1, c_int64_t), size(array, 2, c_int64_t)]
        found%stride = extents(1)
        if (present(layout)) found%layout = layout
        if (found%layout == SPRAT_ROW_MAJOR) then
            found%count = extents(1)
            unfit = too_few(name, extents(2), "columns", length, errmsg)
        else
            found%count = extents(2)
            unfit = too_few(name, extents(1), "rows", length, errmsg)
        end if
    end function

    logical function unlike(from, to, errmsg)
        type(operand), intent(in) :: from, to
        character(*), intent(inout), optional :: errmsg

        unlike = refused(from%count /= to%count .or. from%layout /= to%layout, &
                         "the two arrays must hold equally many vectors, in one layout", errmsg)
    end function

    logical function unusable(a, scalar, errmsg)
        class(sprat_handle), intent(in) :: a
        integer, intent(in) :: scalar
        character(*), intent(inout), optional :: errmsg

        unusable = .true.
        if (refused(.not. c_associated(a%handle), &
                    "the handle was not created, or has been freed", errmsg)) return
        unusable = refused(scalar /= a%scalar, "the matrix has another scalar type", errmsg)
    end function

    subroutine copy_text(start, text)
        type(c_ptr), intent(in) :: start
        character(*), intent(out) :: text
        character(kind=c_char), pointer :: letters(:)

        call c_f_pointer(start, letters, [c_strlen(start)])
        text = transfer(letters, repeat(" ", size(letters)))
    end subroutine

    subroutine explain(stat, errmsg)
        integer, intent(in) :: stat
        character(*), intent(inout), optional :: errmsg

        if (stat /= SPRAT_OK .and. present(errmsg)) call copy_text(c_last_error(), errmsg)
    end subroutine

    ! ---- The specifics ---------------------------------------------------------------------------
    ! Fortran has no templates, and class(*) would put off the check of types until the call. So each
    ! procedure has a copy for each type, which holds its declarations and one call.

    subroutine from_f64_i32(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_double), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i32, row_ptr, col_ind, f64, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_f32_i32(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_float), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i32, row_ptr, col_ind, f32, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_c64_i32(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_double_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i32, row_ptr, col_ind, c64, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_c32_i32(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_float_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i32, row_ptr, col_ind, c32, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_f64_i64(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_double), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i64, row_ptr, col_ind, f64, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_f32_i64(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_float), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i64, row_ptr, col_ind, f32, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_c64_i64(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_double_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i64, row_ptr, col_ind, c64, values, stat, errmsg, options, how)
    end subroutine

    subroutine from_c32_i64(a, rows, cols, row_ptr, col_ind, values, stat, errmsg, options, how)
        class(sprat_handle), intent(out) :: a
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_float_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_options), intent(in), optional :: options
        class(sprat_how), intent(in), optional :: how
        call create(a, rows, cols, i64, row_ptr, col_ind, c32, values, stat, errmsg, options, how)
    end subroutine

    subroutine mv_f64(a, op, alpha, x, beta, y, stat, errmsg, layout)
        type(sprat_matrix), intent(in) :: a
        integer, intent(in) :: op
        real(c_double), intent(in), target :: alpha, beta
        real(c_double), intent(in), contiguous :: x(..)
        real(c_double), intent(inout), contiguous :: y(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call multiply(a, op, f64, [c_loc(alpha), c_loc(beta)], x, y, stat, errmsg, layout)
    end subroutine

    subroutine mv_f32(a, op, alpha, x, beta, y, stat, errmsg, layout)
        type(sprat_matrix), intent(in) :: a
        integer, intent(in) :: op
        real(c_float), intent(in), target :: alpha, beta
        real(c_float), intent(in), contiguous :: x(..)
        real(c_float), intent(inout), contiguous :: y(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call multiply(a, op, f32, [c_loc(alpha), c_loc(beta)], x, y, stat, errmsg, layout)
    end subroutine

    subroutine mv_c64(a, op, alpha, x, beta, y, stat, errmsg, layout)
        type(sprat_matrix), intent(in) :: a
        integer, intent(in) :: op
        complex(c_double_complex), intent(in), target :: alpha, beta
        complex(c_double_complex), intent(in), contiguous :: x(..)
        complex(c_double_complex), intent(inout), contiguous :: y(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call multiply(a, op, c64, [c_loc(alpha), c_loc(beta)], x, y, stat, errmsg, layout)
    end subroutine

    subroutine mv_c32(a, op, alpha, x, beta, y, stat, errmsg, layout)
        type(sprat_matrix), intent(in) :: a
        integer, intent(in) :: op
        complex(c_float_complex), intent(in), target :: alpha, beta
        complex(c_float_complex), intent(in), contiguous :: x(..)
        complex(c_float_complex), intent(inout), contiguous :: y(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call multiply(a, op, c32, [c_loc(alpha), c_loc(beta)], x, y, stat, errmsg, layout)
    end subroutine

    subroutine update_f64(a, values, stat, errmsg)
        class(sprat_handle), intent(inout) :: a
        real(c_double), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        call update(a, f64, values, stat, errmsg)
    end subroutine

    subroutine update_f32(a, values, stat, errmsg)
        class(sprat_handle), intent(inout) :: a
        real(c_float), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        call update(a, f32, values, stat, errmsg)
    end subroutine

    subroutine update_c64(a, values, stat, errmsg)
        class(sprat_handle), intent(inout) :: a
        complex(c_double_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        call update(a, c64, values, stat, errmsg)
    end subroutine

    subroutine update_c32(a, values, stat, errmsg)
        class(sprat_handle), intent(inout) :: a
        complex(c_float_complex), intent(in), contiguous :: values(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        call update(a, c32, values, stat, errmsg)
    end subroutine

    subroutine invert_f64(m, op, b, x, stat, errmsg, layout)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: op
        real(c_double), intent(in), contiguous, optional :: b(..)
        real(c_double), intent(inout), contiguous :: x(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call invert(m, op, f64, b, x, stat, errmsg, layout)
    end subroutine

    subroutine invert_f32(m, op, b, x, stat, errmsg, layout)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: op
        real(c_float), intent(in), contiguous, optional :: b(..)
        real(c_float), intent(inout), contiguous :: x(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call invert(m, op, f32, b, x, stat, errmsg, layout)
    end subroutine

    subroutine invert_c64(m, op, b, x, stat, errmsg, layout)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: op
        complex(c_double_complex), intent(in), contiguous, optional :: b(..)
        complex(c_double_complex), intent(inout), contiguous :: x(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call invert(m, op, c64, b, x, stat, errmsg, layout)
    end subroutine

    subroutine invert_c32(m, op, b, x, stat, errmsg, layout)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: op
        complex(c_float_complex), intent(in), contiguous, optional :: b(..)
        complex(c_float_complex), intent(inout), contiguous :: x(..)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        integer, intent(in), optional :: layout
        call invert(m, op, c32, b, x, stat, errmsg, layout)
    end subroutine

    subroutine relax_f64(m, direction, b, x, stat, errmsg, from_zero)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: direction
        real(c_double), intent(in), contiguous :: b(:)
        real(c_double), intent(inout), contiguous :: x(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        logical, intent(in), optional :: from_zero
        call relax(m, direction, f64, b, x, stat, errmsg, from_zero)
    end subroutine

    subroutine relax_f32(m, direction, b, x, stat, errmsg, from_zero)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: direction
        real(c_float), intent(in), contiguous :: b(:)
        real(c_float), intent(inout), contiguous :: x(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        logical, intent(in), optional :: from_zero
        call relax(m, direction, f32, b, x, stat, errmsg, from_zero)
    end subroutine

    subroutine relax_c64(m, direction, b, x, stat, errmsg, from_zero)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: direction
        complex(c_double_complex), intent(in), contiguous :: b(:)
        complex(c_double_complex), intent(inout), contiguous :: x(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        logical, intent(in), optional :: from_zero
        call relax(m, direction, c64, b, x, stat, errmsg, from_zero)
    end subroutine

    subroutine relax_c32(m, direction, b, x, stat, errmsg, from_zero)
        type(sprat_sweep), intent(in) :: m
        integer, intent(in) :: direction
        complex(c_float_complex), intent(in), contiguous :: b(:)
        complex(c_float_complex), intent(inout), contiguous :: x(:)
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        logical, intent(in), optional :: from_zero
        call relax(m, direction, c32, b, x, stat, errmsg, from_zero)
    end subroutine

    subroutine run_f64(s, b, x, result, stat, errmsg, problem)
        type(sprat_solver), intent(inout) :: s
        real(c_double), intent(in), contiguous :: b(:)
        real(c_double), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        call run(s, f64, b, x, result, stat, errmsg, problem)
    end subroutine

    subroutine run_f32(s, b, x, result, stat, errmsg, problem)
        type(sprat_solver), intent(inout) :: s
        real(c_float), intent(in), contiguous :: b(:)
        real(c_float), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        call run(s, f32, b, x, result, stat, errmsg, problem)
    end subroutine

    subroutine run_c64(s, b, x, result, stat, errmsg, problem)
        type(sprat_solver), intent(inout) :: s
        complex(c_double_complex), intent(in), contiguous :: b(:)
        complex(c_double_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        call run(s, c64, b, x, result, stat, errmsg, problem)
    end subroutine

    subroutine run_c32(s, b, x, result, stat, errmsg, problem)
        type(sprat_solver), intent(inout) :: s
        complex(c_float_complex), intent(in), contiguous :: b(:)
        complex(c_float_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        call run(s, c32, b, x, result, stat, errmsg, problem)
    end subroutine

    subroutine solve_f64_i32(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_double), intent(in), contiguous :: values(:), b(:)
        real(c_double), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i32, row_ptr, col_ind, f64, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_f32_i32(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_float), intent(in), contiguous :: values(:), b(:)
        real(c_float), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i32, row_ptr, col_ind, f32, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_c64_i32(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_double_complex), intent(in), contiguous :: values(:), b(:)
        complex(c_double_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i32, row_ptr, col_ind, c64, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_c32_i32(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int32_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_float_complex), intent(in), contiguous :: values(:), b(:)
        complex(c_float_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i32, row_ptr, col_ind, c32, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_f64_i64(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_double), intent(in), contiguous :: values(:), b(:)
        real(c_double), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i64, row_ptr, col_ind, f64, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_f32_i64(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        real(c_float), intent(in), contiguous :: values(:), b(:)
        real(c_float), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i64, row_ptr, col_ind, f32, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_c64_i64(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_double_complex), intent(in), contiguous :: values(:), b(:)
        complex(c_double_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i64, row_ptr, col_ind, c64, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine

    subroutine solve_c32_i64(rows, cols, row_ptr, col_ind, values, b, x, result, stat, errmsg, &
                             problem, how, options)
        integer, intent(in) :: rows, cols
        integer(c_int64_t), intent(in), contiguous :: row_ptr(:), col_ind(:)
        complex(c_float_complex), intent(in), contiguous :: values(:), b(:)
        complex(c_float_complex), intent(inout), contiguous :: x(:)
        type(sprat_result), intent(out) :: result
        integer, intent(out) :: stat
        character(*), intent(inout), optional :: errmsg
        type(sprat_problem), intent(in), optional :: problem
        class(sprat_how), intent(in), optional :: how
        type(sprat_options), intent(in), optional :: options
        call solve(rows, cols, i64, row_ptr, col_ind, c32, values, b, x, result, stat, errmsg, &
                   problem, how, options)
    end subroutine
end module
