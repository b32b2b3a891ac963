//@ edition: 2021
// The inner opaque is defined through the outer one's bound, by the same value.
pub fn words<'t>(text: &'t str) -> impl Iterator<Item = impl Sized> + 't {
    //~ error[next] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
    let words = text.split(' ');
    words
    //~ error[old] E0700: hidden type for `impl Sized` captures lifetime that does not appear in bounds
}
