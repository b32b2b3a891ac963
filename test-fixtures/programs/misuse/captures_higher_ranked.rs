//@ edition: 2021
// A nested opaque cannot depend on the lifetime of a `for<..>`.
pub trait Lend<'l> {
    type Loan;
}

pub trait Library {
    fn lender(&self) -> impl for<'l> Lend<'l, Loan = impl Sized + 'l>;
    //~ error E0657: `impl Trait` cannot capture higher-ranked lifetime from outer `impl Trait`
}
