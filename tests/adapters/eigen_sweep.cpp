// sprat_eigen_sweep.hpp against dense factors, and inside Eigen's solvers.
#include <sprat_eigen_sweep.hpp>

#include "eigen_support.hpp"

namespace {

using sprat::IC0;
using sprat::ILU0;
using sprat::SSOR;

// L U, from Gaussian elimination that drops all fill. For a self-adjoint matrix, that is IC(0) too.
template <class Sparse> auto incomplete_product(const Sparse &a) {
    using Scalar = typename Sparse::Scalar;
    const Full<Scalar> given = a;
    Full<Scalar> f = given;
    for (Index k = 0; k < f.rows(); k++)
        for (Index i = k + 1; i < f.rows(); i++) {
            if (given(i, k) == Scalar(0))
                continue;
            f(i, k) /= f(k, k);
            for (Index j = k + 1; j < f.cols(); j++)
                if (given(i, j) != Scalar(0))
                    f(i, j) -= f(i, k) * f(k, j);
        }
    const Full<Scalar> lower = f.template triangularView<UnitLower>();
    const Full<Scalar> upper = f.template triangularView<Upper>();
    return Full<Scalar>(lower.lazyProduct(upper));
}

// (D / omega + L) inv(D) (D / omega + U) * omega / (2 - omega)
MatrixXd ssor_product(const MatrixXd &a, double omega) {
    MatrixXd lower = a.triangularView<Lower>(), upper = a.triangularView<Upper>();
    lower.diagonal() /= omega;
    upper.diagonal() /= omega;
    upper = a.diagonal().cwiseInverse().asDiagonal() * upper;
    return lower.lazyProduct(upper) * (omega / (2 - omega));
}

template <class M, class Scalar> void assert_inverts(const M &m, const Full<Scalar> &product) {
    const Full<Scalar> x = Full<Scalar>::Random(product.cols(), 3), b = product.lazyProduct(x);
    assert_int_equal(m.info(), Success);
    assert_close(m.solve(b), x);
}

template <class Sparse> void factors(void **) {
    using Scalar = typename Sparse::Scalar;
    const auto a = dominant<Sparse>(70, 70, false), h = dominant<Sparse>(70, 70, true);
    assert_inverts(ILU0<Scalar>(a), incomplete_product(a));
    assert_inverts(IC0<Scalar>(h), incomplete_product(h));
    assert_inverts(IC0<Scalar, Upper>(Sparse(h.template triangularView<Upper>())),
                   incomplete_product(h));
}

void relaxation(void **) {
    const auto a = dominant<ByColumns>(70, 70, false), h = dominant<ByColumns>(70, 70, true);
    SSOR<double> m(a);
    assert_inverts(m, ssor_product(a, 1));
    assert_inverts(m.setOmega(1.4).factorize(a), ssor_product(a, 1.4));
    assert_inverts(SSOR<double, Lower>(ByColumns(h.triangularView<Lower>()), 0.7),
                   ssor_product(h, 0.7));
    for (const double omega : {0.0, 2.5})
        assert_refused([&] { m.setOmega(omega).compute(a); }, "omega");
}

void operands(void **) {
    using Scalar = double;
    auto tall = dominant<ByRows>(75, 70, false);
    for (int i = 0; i < 70; i++)
        tall.coeffRef(i + 5, i) = 5000;
    const MatrixXd product = incomplete_product(ByRows(tall.bottomRows(70)));
    assert_false(tall.isCompressed());
    assert_inverts(ILU0<double>(tall.bottomRows(70)), product);
    tall.makeCompressed();
    const ILU0<double> m(tall.bottomRows(70));

    const MatrixXd x = MatrixXd::Random(70, 4), b = product * x;
    VectorXd in_place = b.col(1);
    in_place = m.solve(in_place);
    assert_close(in_place, x.col(1));
    Matrix<double, Dynamic, Dynamic, RowMajor> by_rows = m.solve(2 * b);
    assert_close(by_rows, 2 * x);
    by_rows.col(2) = m.solve(b.col(0));
    assert_close(by_rows.col(2), x.col(0));
    assert_close(by_rows.col(3), 2 * x.col(3));
}

void new_values_and_failures(void **) {
    auto a = dominant<ByColumns>(70, 70, false);
    ILU0<double> m;
    const sprat_sweep *first = m.analyzePattern(a).factorize(a).handle();
    a.coeffs() *= ArrayXd::Random(a.nonZeros()) + 3;
    assert_inverts(m.factorize(a), incomplete_product(a));
    assert_ptr_equal(m.handle(), first);

    ByColumns singular = a;
    singular.coeffRef(0, 0) = 0;
    assert_int_equal(m.factorize(singular).info(), NumericalIssue);
    assert_non_null(strstr(m.lastErrorMessage().c_str(), "row 0"));
    assert_refused([&] { VectorXd(m.solve(VectorXd::Ones(70))).size(); }, "row 0");
    assert_inverts(m.factorize(a), incomplete_product(a));
    assert_int_equal((BiCGSTAB<ByColumns, ILU0<double>>(singular).info()), NumericalIssue);

    const auto larger = dominant<ByColumns>(80, 80, false);
    assert_inverts(m.factorize(larger), incomplete_product(larger));
    sprat_options options = {};
    options.force = "nonsense";
    assert_refused([&] { m.setOptions(options).compute(a); }, "nonsense");
}

// Kershaw's matrix is positive definite, but its IC(0) meets a negative pivot.
void shifted_factors(void **) {
    const Matrix4d kershaw{{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}};
    ByColumns a = kershaw.sparseView();
    const IC0<double> m(a);
    assert_true(m.shift() > 0);
    a.diagonal() *= 1 + m.shift();
    assert_inverts(m, incomplete_product(a));
    assert_true(IC0<double>(a).shift() == 0);
}

// Convection and diffusion on a grid of 24 x 24.
ByColumns grid(double drift) {
    ByColumns a(576, 576);
    for (int i = 0; i < 576; i++) {
        a.insert(i, i) = 4;
        for (const int step : {1, 24})
            if (i >= step && (step > 1 || i % 24)) {
                a.insert(i, i - step) = -1 - drift;
                a.insert(i - step, i) = -1 + drift;
            }
    }
    return a;
}

template <class Solver> Index iterations(const ByColumns &given, const ByColumns &whole) {
    const VectorXd b = VectorXd::LinSpaced(576, -1, 2).array().sin();
    Solver solver;
    const VectorXd x = solver.setTolerance(1e-10).compute(given).solve(b);
    assert_int_equal(solver.info(), Success);
    assert_true(b.isApprox(whole * x, 1e-9));
    return solver.iterations();
}

void solvers(void **) {
    constexpr int Both = Lower | Upper;
    const ByColumns a = grid(0), lower = a.triangularView<Lower>(), c = grid(0.2);
    const Index cg = iterations<ConjugateGradient<ByColumns>>(a, a);
    const Index ic = iterations<ConjugateGradient<Tuned<ByColumns>, Both, IC0<double>>>(a, a);
    assert_true(ic < cg / 2);
    assert_int_equal((iterations<ConjugateGradient<ByColumns, Lower, IC0<double>>>(lower, a)), ic);
    assert_true((iterations<ConjugateGradient<Tuned<ByRows>, Both, SSOR<double>>>(a, a)) < cg / 2);
    assert_true((iterations<BiCGSTAB<Tuned<ByColumns>, ILU0<double>>>(c, c)) <
                iterations<BiCGSTAB<ByColumns>>(c, c) / 2);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(factors<ByColumns>),
                                cmocka_unit_test(factors<Floats>),
                                cmocka_unit_test(factors<Complex>),
                                cmocka_unit_test(factors<ComplexFloats>),
                                cmocka_unit_test(relaxation),
                                cmocka_unit_test(operands),
                                cmocka_unit_test(new_values_and_failures),
                                cmocka_unit_test(shifted_factors),
                                cmocka_unit_test(solvers)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
