//@ edition: 2021
// An associated future is defined by an async block in a generic impl.
#![feature(impl_trait_in_assoc_type)]
use std::future::Future;

pub trait Service<Request> {
    type Reply: Future;
    fn call(&self, request: Request) -> Self::Reply;
}

impl<Request> Service<Request> for () {
    type Reply = impl Future<Output = Option<Request>>;
    //           ^ hidden: {async block@16:9}

    fn call(&self, request: Request) -> Self::Reply {
        async move { Some(request) }
    }
}
