//@ edition: 2021
// Neither a plain function nor a closure inside async code may await.
async fn weight() -> u8 { 1 }

pub fn plain() -> u8 {
    weight().await
    //~ error E0728: `await` is only allowed inside `async` functions and blocks
}

pub async fn in_closure(parcel: Option<u8>) -> Option<u8> {
    parcel.map(|_| weight().await)
    //~ error E0728: `await` is only allowed inside `async` functions and blocks
}
