//@ edition: 2024
// Calling the method needs its impl checked against the trait, which needs this body.
pub trait Size {
    fn size(&self) -> impl Future<Output = u8> + Send;
}

pub struct Tree(Option<Box<Tree>>);

impl Size for Tree {
    async fn size(&self) -> u8 {
        //~ error E0391: cycle detected when computing type of `<impl at 9:1>::size::{anon_assoc#0}`
        match &self.0 {
            Some(inner) => Box::pin(inner.size()).await + 1,
            None => 0,
        }
    }
}
