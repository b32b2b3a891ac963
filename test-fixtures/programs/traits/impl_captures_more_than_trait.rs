//@ edition: 2021
// An impl's hidden type borrows from an argument that the trait's `use<..>` leaves out.
pub trait Snapshot {
    fn take(&self) -> impl Sized + use<Self>;
}

impl Snapshot for u8 {
    fn take(&self) -> impl Sized + use<> {
        //~ error[next] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
        self
        //~ error[old] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
    }
}
