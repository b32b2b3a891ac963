//@ edition: 2021
// An impl exists for an `Option` of the hidden type, and is needed for an `Option` of the opaque.
pub trait Storable {}
impl Storable for Option<u16> {}

fn store(_value: impl Storable) {}

pub fn ticket(n: u16) -> impl Copy {
    //                   ^ hidden[next]: u16
    if n > 0 {
        store(Some(ticket(n - 1)));
        //~ error[old] E0277: the trait bound `Option<impl Copy>: Storable` is not satisfied
    }
    n
}
