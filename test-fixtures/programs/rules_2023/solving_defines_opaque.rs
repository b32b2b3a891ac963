//@ edition: 2021
//@ rules: 2023
// A bound on a function's own result can be met only by the hidden type, and proving it settles the element type.
pub trait Ledger {}
impl Ledger for Vec<i64> {}

fn audited<L: Ledger>(ledger: L) -> L {
    ledger
}

pub fn open(audit: bool) -> impl Sized {
    if audit { audited(open(false)) } else { Vec::new() }
    //~ error[old] E0277: the trait bound `impl Sized: Ledger` is not satisfied
}
