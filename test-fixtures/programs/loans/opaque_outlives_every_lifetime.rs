//@ edition: 2021
// What outlives every lifetime is `'static`, so it holds no borrow, whatever it captures.
pub trait Lasts<'a>: 'a {}
impl<'a, T: 'a> Lasts<'a> for T {}

fn ticket<'n>(_name: &'n str) -> impl for<'a> Lasts<'a> + use<'n> {}
//                               ^ hidden: ()

pub fn queue() {
    let _kept = ticket(&String::new());
}
