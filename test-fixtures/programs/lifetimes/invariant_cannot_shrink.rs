//@ edition: 2021
// An invariant lifetime cannot shrink to the one that the opaque captures.
use std::cell::Cell;

pub fn shorter<'long: 'short, 'short>(cell: Cell<&'long str>, _scope: &'short ()) -> impl Sized + 'short {
    //~ error[next] E0700: hidden type for `impl Sized + 'short` captures lifetime that does not appear in bounds
    cell
    //~ error[old] E0700: hidden type for `impl Sized + 'short` captures lifetime that does not appear in bounds
}
