//@ edition: 2024
// `use<..>` takes generic parameters only.
pub struct Clock;

impl Clock {
    pub fn forever() -> impl Sized + use<'static> {}
    //~ error: expected lifetime parameter in `use<...>` precise captures list, found `'static`

    pub fn own() -> impl Sized + use<Self> {}
    //~ error E0799: `Self` can't be captured in `use<...>` precise captures list, since it is an alias
}
