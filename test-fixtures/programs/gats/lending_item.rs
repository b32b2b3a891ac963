//@ edition: 2021
// The hidden type is a generic associated type of a parameter.
pub trait Lend {
    type Loan<'a>
    where
        Self: 'a;

    fn lend<'a>(&'a mut self) -> Self::Loan<'a>;
}

pub fn borrow_once<'a, L: Lend>(lender: &'a mut L) -> impl Sized + 'a {
    //                                                ^ hidden: Option<<L as Lend>::Loan<'a>>
    Some(lender.lend())
}
