fn all_variants(light: &Light) { match light { Light::Red | Light::Amber(0) => {} Light::Amber(1..) | Light::Green { .. } => {} } }
fn all_numbers(n: i8) { match n { i8::MIN..=-1 => {} 0..100 => {} 100..=127 => {} } }
fn all_wide_numbers(n: u64) { match n { 0..=0xFFFF_FFFF_FFFF_FFFE => {} 0xFFFF_FFFF_FFFF_FFFF => {} } }
fn a_constant_fills_a_gap(n: u8) { match n { ..5 | FIVE | 6.. => {} } }
fn all_characters(c: char) { match c { '\0'..='\u{D7FF}' | '\u{E000}'..='\u{10FFFF}' => {} } }
fn all_pairs(a: Option<u8>, b: bool) { match (a, b) { (Some(_), true) | (None, _) | (_, false) => {} } }
fn all_lengths(list: &[bool]) { match list { [] | [true, ..] | [false] => {} [false, .., _] => {} } }
fn all_ends(list: [bool; 1]) { match list { [true, ..] => {} [.., false] => {} } }
fn all_bytes(list: &[u8]) { match list { b"" => {} [_, ..] => {} } }
fn an_open_enum(kind: ErrorKind) { match kind { ErrorKind::Other => {} _other => {} } }
fn an_empty_variant(result: Result<u8, (u8, Infallible)>) { let Ok(_) = result; }
fn no_arm(never: Infallible) -> u8 { match never {} }
fn some_fields(point: Point, pair: Pair) { let (Point { x, .. }, Pair(y, ..)) = (point, pair); }
fn an_else_leaves(n: Option<u8>) { let Some(_) = n else { if plain() > 0 { return } else { panic!() } }; }
fn a_movable_value_is_changed<F: Unpin>(mut both: Pin<&mut (u8, F)>, rows: &mut Vec<[u8; 2]>) { both.0 = 1; rows[0][1..][0] = 1 }
fn a_shared_owner_lends_a_pointer(pointer: std::rc::Rc<*mut u8>) { unsafe { **pointer = 1 } }
fn a_negation_is_cast(n: i8) -> u8 { -n as u8 }
fn an_unsafe_block(pointer: *const u8) -> impl Fn() -> u8 { unsafe { risky(); move || *pointer + COUNT } }
unsafe fn an_unsafe_function(bits: Bits) -> u16 { bits.half }
fn a_union_is_written(mut bits: Bits) { bits.half = 1 }
fn an_address_is_taken() -> *mut u8 { &raw mut COUNT }
const fn a_const_fn(n: u8) -> Option<u8> { assert!(n > 0, "zero"); Some(n.pow(2)) }
static A_CLOSURE_RUNS_LATER: fn() -> u8 = || plain();
fn casts(n: u8, pointer: *const u8) { let _ = (n as char as u32 as f32 as i8, true as u8, pointer as usize as *mut u16, plain as *const (), std::cmp::Ordering::Less as i8); }
fn a_long_parameter_is_erased<T: Debug + std::any::Any>(value: T) -> Box<dyn Debug> { Box::new(value) }
fn a_borrowed_parameter_is_erased<'a, T: Debug>(value: &'a T) -> &'a dyn Debug { value }
fn a_future_is_erased<'a>(future: impl Future<Output = ()> + 'a) -> Pin<Box<dyn Future<Output = ()> + 'a>> { Box::pin(future) }
fn an_annotation_names_a_lifetime<'a>(n: &'a u8) { scoped(|scope: &Scope<'_, 'a>| scope.keep(n)) }
fn a_unit_struct_is_assigned() { Closing = Closing; }
fn both_ends_are_borrowed(list: &mut [u8]) { let [first, ..] = *list else { return }; if let [ref a, ..] = *list { if let [_, .., ref mut z] = *list { *z = *a + first } } }
fn a_unit_pattern_captures_nothing(value: Closing) { let look = || { let Closing = value; }; drop(value); look() }
fn an_empty_array_drops_nothing() { let none: [Option<Box<dyn Debug + '_>>; 0]; let n = 1; none = [Some(Box::new(&n) as Box<dyn Debug>); 0]; }
impl<T: Copy> Cheap for Option<T> {}
impl<T: Clone> Source for Vec<T> { type Item = T; }
impl<T: Lasting, const N: usize> Lasting for [T; N] {}
impl Marked for u8 {} impl Marked for u16 {}
impl Pair { const ONE: u8 = 1; } impl Pair { const TWO: u8 = 2; }
impl Job for str { fn run(&self, _: u8) {} }
pub struct InALength([u8; { fn once(name: String) -> impl Debug { name } 1 }]);
struct AsStrict<T: Copy + 'static>(T); impl<U: Clone + Copy + 'static> Drop for AsStrict<U> { fn drop(&mut self) {} }
struct Borrows<'a, T: ?Sized, const N: usize>(&'a T); impl<'a, T: ?Sized + 'a, const N: usize> Drop for Borrows<'a, T, N> { fn drop(&mut self) {} }
struct Bounded<T: Cheap>(Copies<T>, Box<dyn for<'a> Fn(Copies<&'a T>)>);
struct InAClause<T>(T) where T: Takes<u8>;
type NeverUsed = Copies<String>;
trait Bodiless { type Part: Copy; fn give(&self) -> Copies<Self::Part>; async fn later(&self) -> Copies<u8>; }
struct Named<T: Source>(T); impl<T: Source<Item = U>, U> Drop for Named<T> { fn drop(&mut self) {} }
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)] struct Derived<'a, T: Source>(&'a str, T::Item, for<'b> fn(&'b T));
#[derive(Default)] enum Starts { #[default] Empty, Then(Point) }
