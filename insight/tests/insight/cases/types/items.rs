struct Meters(u8);
struct Grid<T = u8, const N: usize = 3>([T; N]);
impl<T, const N: usize> Grid<T, N> {
    fn first(&self, _name: &str) -> &T { &self.0[0] }
}
fn same<T>(value: T) -> T { value }
async fn later<T>(_value: &T) -> u8 { 1 }

fn defaults_left_out(a: Grid, b: Grid<char>, c: Grid<u8, 4>) -> impl Sized { (a, b, c) }
fn function() -> impl Sized { same::<u8> }
fn method() -> impl Sized { Grid::<char, 2>::first }
fn method_of_a_primitive() -> impl Sized { str::trim }
fn method_of_a_trait<T: Clone>() -> impl Sized { T::clone }
fn constructors() -> impl Sized { (Meters, Some::<u8>) }
fn async_function() -> impl Sized { later::<u8> }
fn anonymous() -> impl Sized { (|| (), async {}, async || ()) }
