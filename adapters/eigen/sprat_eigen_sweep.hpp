// Sprat's IC(0), ILU(0) and SSOR as preconditioners for Eigen's iterative solvers.
//
//     Eigen::ConjugateGradient<sprat::Tuned<Sparse>, Lower | Upper, sprat::IC0<double>> cg(a);
#pragma once

#include <sprat_eigen.hpp>
#include <sprat_sweep.h>

#include <string>

namespace sprat {
namespace detail {

// What Eigen asks of a preconditioner. UpLo is Lower | Upper, or the one triangle to read of a
// self-adjoint matrix.
template <class Derived, class Number, sprat_sweep_kind Kind, int UpLo>
class Sweep : public Eigen::SparseSolverBase<Derived> {
    using Base = Eigen::SparseSolverBase<Derived>;
    static constexpr bool whole = UpLo == (Eigen::Lower | Eigen::Upper);
    static_assert(whole || UpLo == Eigen::Lower || UpLo == Eigen::Upper);

  public:
    using Scalar = Number;
    using StorageIndex = int;
    enum { ColsAtCompileTime = Eigen::Dynamic, MaxColsAtCompileTime = Eigen::Dynamic };

    // For the next compute or analyzePattern.
    Derived &setOptions(const sprat_options &given) {
        options = given;
        return this->derived();
    }

    // Sprat analyses the pattern in the first factorize that follows.
    template <class Sparse> Derived &analyzePattern(const Sparse &a) {
        sweep.reset();
        size = a.rows();
        outcome = Eigen::Success;
        message = "the preconditioner has not been factorized";
        this->m_isInitialized = true;
        return this->derived();
    }

    // The pattern must be the one that was analysed.
    template <class Sparse> Derived &factorize(const Sparse &a) {
        using ByRows = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, typename Sparse::StorageIndex>;
        static_assert(sizeof(typename Sparse::StorageIndex) >= 4, "indices need 32 or 64 bits");
        if constexpr (whole)
            load<ByRows>(a);
        else
            load<ByRows>(ByRows(a.template triangularView<UpLo>()));
        return this->derived();
    }

    template <class Sparse> Derived &compute(const Sparse &a) {
        return analyzePattern(a).factorize(a);
    }

    Eigen::Index rows() const { return size; }
    Eigen::Index cols() const { return size; }

    // NumericalIssue after a missing or zero diagonal entry, or a zero pivot. solve then throws.
    Eigen::ComputationInfo info() const { return outcome; }
    const std::string &lastErrorMessage() const { return message; }

    const sprat_sweep *handle() const {
        if (!message.empty())
            throw Error(SPRAT_ERROR_INPUT, message.c_str());
        return sweep.get();
    }

    // What Eigen calls to evaluate x = solve(b).
    using Base::_solve_impl;
    template <class B, class X>
    void _solve_impl(const Eigen::MatrixBase<B> &b, Eigen::MatrixBase<X> &x) const {
        const sprat_sweep *s = handle();
        with_blocks<Scalar>(b.derived(), x.derived(), [s](const Blocks<Scalar> &given) {
            check(sprat_sweep_solve_many(s, SPRAT_NO_TRANS, given.layout, given.vectors, given.in,
                                         given.in_stride, given.out, given.out_stride));
        });
    }

  protected:
    double omega = 1;

    sprat_sweep_info describe() const {
        sprat_sweep_info found;
        check(sprat_sweep_describe(handle(), &found));
        return found;
    }

  private:
    std::unique_ptr<sprat_sweep, void (*)(sprat_sweep *)> sweep = {nullptr, sprat_sweep_free};
    sprat_options options = {};
    Eigen::Index size = 0, entries = 0;
    double loaded_omega = 0;
    Eigen::ComputationInfo outcome = Eigen::Success;
    std::string message = "the preconditioner has not been computed";

    template <class ByRows> void load(const View<ByRows> &m) {
        if (m.outerIndexPtr()[0] != 0) // a block of rows
            return load<ByRows>(ByRows(m));
        const bool kept = sweep && m.rows() == size && m.cols() == size &&
                          m.nonZeros() == entries && omega == loaded_omega;
        const sprat_status status =
            kept ? sprat_sweep_update_values(sweep.get(), m.valuePtr()) : create(m);
        outcome = status == SPRAT_OK ? Eigen::Success : Eigen::NumericalIssue;
        message = status == SPRAT_OK ? "" : sprat_last_error();
        this->m_isInitialized = true;
        if (status != SPRAT_ERROR_INPUT)
            check(status);
    }

    template <class Rows> sprat_status create(const Rows &m) {
        sprat_csr csr = {};
        csr.rows = size = m.rows();
        csr.cols = m.cols();
        csr.scalar = scalar_of(m.valuePtr());
        csr.index = index_of(m.innerIndexPtr());
        csr.row_ptr = m.outerIndexPtr();
        csr.col_ind = m.innerIndexPtr();
        csr.values = m.valuePtr();
        csr.symmetry = whole ? SPRAT_GENERAL : SPRAT_HERMITIAN;
        entries = m.nonZeros();
        loaded_omega = omega;
        sprat_sweep_method method = {};
        method.kind = Kind;
        method.omega = Kind == SPRAT_SSOR ? omega : 0;
        sprat_sweep *made = nullptr;
        sweep.reset();
        const sprat_status status = sprat_sweep_from_csr(&made, &csr, &method, &options);
        sweep.reset(made);
        return status;
    }
};

} // namespace detail

// Incomplete Cholesky factors with the pattern of the triangle UpLo, in the matrix's own numbering.
template <class Scalar, int UpLo = Eigen::Lower>
struct IC0 : detail::Sweep<IC0<Scalar, UpLo>, Scalar, SPRAT_IC0, UpLo> {
    IC0() = default;
    template <class Sparse> explicit IC0(const Sparse &a) { this->compute(a); }

    // The factors are those of A + shift * diag(A); it is 0 unless A's own broke down.
    double shift() const { return this->describe().shift; }
};

// Incomplete LU factors with the matrix's pattern, without pivoting.
template <class Scalar>
struct ILU0 : detail::Sweep<ILU0<Scalar>, Scalar, SPRAT_ILU0, Eigen::Lower | Eigen::Upper> {
    ILU0() = default;
    template <class Sparse> explicit ILU0(const Sparse &a) { this->compute(a); }
};

// One symmetric SOR sweep from zero.
template <class Scalar, int UpLo = Eigen::Lower | Eigen::Upper>
struct SSOR : detail::Sweep<SSOR<Scalar, UpLo>, Scalar, SPRAT_SSOR, UpLo> {
    SSOR() = default;
    template <class Sparse> explicit SSOR(const Sparse &a, double relaxation = 1) {
        setOmega(relaxation).compute(a);
    }

    // Above 0 and below 2, for the next compute or factorize. 1 is Gauss-Seidel.
    SSOR &setOmega(double relaxation) {
        if (!(relaxation > 0 && relaxation < 2)) // the library would take 0 for its default
            throw Error(SPRAT_ERROR_ARGUMENT, "omega must lie between 0 and 2");
        this->omega = relaxation;
        return *this;
    }
};

} // namespace sprat
