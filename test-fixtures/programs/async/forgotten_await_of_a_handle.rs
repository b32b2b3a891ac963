//@ edition: 2021
// A future that is a plain struct needs its `.await` too.
use std::future::Future;
use std::pin::Pin;
use std::task::{Context, Poll};

pub struct Ticket;

impl Future for Ticket {
    type Output = u8;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<u8> {
        Poll::Ready(1)
    }
}

pub async fn redeem(ticket: Ticket) -> u8 {
    ticket
    //~ error E0308: mismatched types
}
