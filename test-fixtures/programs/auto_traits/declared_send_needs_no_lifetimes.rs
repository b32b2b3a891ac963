//@ edition: 2021
// A saved associated type or opaque that is declared `Send` is so for all lifetimes.
use std::future::Future;

pub trait Borrower<'b> {
    type Receipt: Send;
    fn receipt(&self) -> Self::Receipt;
}

fn lend<'a, 'b, B: Borrower<'b> + Send + 'a>(borrower: B) -> impl Future<Output = ()> + Send + 'a {
    //                                                       ^ hidden: {async block@12:5}
    async move { drop(borrower) }
}

pub fn keep<'b, B: Borrower<'b> + Send>(borrower: B) -> impl Future<Output = ()> + Send {
    //                                                  ^ hidden: {async block@17:5}
    async move {
        let _receipt = borrower.receipt();
        lend(borrower).await;
    }
}
