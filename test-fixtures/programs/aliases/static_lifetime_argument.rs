//@ edition: 2021
// The only defining use gives the alias `'static` for its lifetime.
#![feature(type_alias_impl_trait)]

pub type Text<'a> = impl AsRef<str> + 'a;

#[define_opaque(Text)]
pub fn fixed() -> Text<'static> {
    //~ error[next]: non-defining use of `Text<'_>` in the defining scope
    "fixed"
    //~ error[old] E0792: expected generic lifetime parameter, found `'static`
}
