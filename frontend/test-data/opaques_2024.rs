fn everything<'a, T>(_: &'a T, _: &u8) -> impl Sized {}
//= captures: opaque everything#0<T, 'a, '_2>
fn narrowed<T>(_: &T) -> impl Sized + use<T> {}
//= captures: opaque narrowed#0<T, 'static>
fn elided(x: &u8) -> impl Sized + use<'_> { x }
//= captures: opaque elided#0<'_0>
