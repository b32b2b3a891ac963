fn a_variant_is_missing(light: Light) { match light { Light::Red => {} Light::Amber(_) => {} } }
fn a_guard_covers_nothing(on: bool) { match on { true => {} false if plain() > 0 => {} } }
fn a_number_is_missing(n: u8) { match n { 0..100 => {} 101.. => {} } }
fn a_negative_number_is_missing(n: i8) { match n { -127..=-1 => {} 0.. => {} } }
fn a_character_is_missing(c: char) { match c { '\0'..='a' => {} } }
fn a_text_is_missing(text: &str) { match text { "a" | "" => {} } }
fn a_pair_is_missing(a: Option<u8>, b: bool) { match (a, b) { (Some(_), true) | (None, _) | (Some(0), false) => {} } }
fn a_length_is_missing(list: &[u8]) { match list { [] => {} [_, .., _] => {} } }
fn an_end_is_missing(list: [bool; 3]) { match list { [true, ..] => {} [.., true] => {} } }
fn an_open_enum_needs_a_wildcard(kind: IntErrorKind) { use IntErrorKind::*; match kind { Empty | InvalidDigit | PosOverflow | NegOverflow | Zero => {} } }
fn no_arm(n: u8) { match n {} }
fn a_refutable_let(n: Option<u8>) { let Some(_) = n; }
fn a_refutable_parameter(&[_, _]: &[u8]) {}
fn a_refutable_closure() { let _ = |Ok(n): Result<u8, u8>| n; }
fn a_refutable_loop(all: Vec<Option<u8>>) { for Some(_) in all {} }
fn a_backward_range(n: u8) { if let 5..=1 = n {} }
fn a_field_is_not_mentioned(point: Point) { let Point { x } = point; }
fn a_position_is_not_mentioned(pair: Pair) { let Pair(_) = pair; }
fn a_field_is_given_twice() -> Point { Point { x: 1, x: 2, y: 3 } }
fn an_else_goes_on(n: Option<u8>) { let Some(_) = n else { plain(); }; }
fn a_call_is_assigned() { plain() = 2; }
fn a_call_is_added_to() { plain() += 2; }
fn a_static_is_assigned() { FIXED[0] = 1; }
fn a_shared_owner_is_changed(mut all: std::sync::Arc<Vec<u8>>) -> impl Future { async move { all.push(1) } }
fn a_map_is_assigned_by_index(map: &mut std::collections::HashMap<u8, u8>) { map[&1] = 2 }
fn a_pinned_value_is_changed<F>(mut both: Pin<&mut (u8, F)>) { both.0 = 1 }
fn an_unsigned_number_is_negated(n: u8) -> u8 { -n }
fn a_destructor_is_called(mut value: Closing) { value.drop() }
fn an_unsafe_call() { risky() }
fn an_unsafe_pointer(call: unsafe fn()) { unsafe {} call() }
fn a_raw_pointer_is_read(pointer: *const u8) -> u8 { *pointer }
fn a_mutable_static_is_written() { COUNT = 1 }
fn a_union_is_read(bits: Bits) -> u16 { bits.half }
const fn a_plain_call_in_a_const_fn() -> u8 { plain() }
static A_PLAIN_CALL_IN_A_STATIC: u8 = plain();
fn a_text_as_a_number() -> u8 { "1" as u8 }
fn a_float_as_a_character(n: f32) -> char { n as char }
fn a_number_as_a_truth(n: u8) -> bool { n as bool }
fn a_pointer_as_a_reference(pointer: *const u8) -> &'static u8 { pointer as &u8 }
fn a_function_gets_a_type() { plain::<u8>(); }
fn a_method_gets_two_types() { let _ = "1".parse::<u8, u8>(); }
fn a_short_parameter_is_erased<T: Debug>(value: T) -> Box<dyn Debug> { Box::new(value) }
async fn a_short_error_is_converted<E: Error>(result: Result<(), E>) -> Result<(), Box<dyn Error>> { Ok(result?) }
async fn the_other_lifetime_is_returned<'a>(_: &'a str, other: &str) -> &'a str { other }
fn an_annotation_names_a_lifetime<'a>(n: &u8) { scoped(|scope: &Scope<'_, 'a>| scope.keep(n)) }
impl<T: Clone> Cheap for Option<T> {}
impl<T> Source for Vec<T> { type Item = T; }
impl<T> Lasting for Vec<T> {}
impl Marked for u8 {} impl Marked for u8 {}
impl Pair { const ONE: u8 = 1; const ONE: u8 = 1; }
impl Job for u8 { fn copy(&self) -> u8 { 0 } }
impl Job for str { fn run(&self) {} }
impl Job for [u8] { fn run<T>(&self, _: u8) {} }
impl Job for [u16] { unsafe fn run(&self, _: u8) {} }
impl Job for [u32] { fn run(_: &Self, _: u8) {} }
pub struct InALength([u8; { fn twice(name: String) { drop(name); drop(name) } 1 }]);
struct Stricter<T>(T); impl<T: Send> Drop for Stricter<T> { fn drop(&mut self) {} }
struct Longer<T>(T); impl<T: 'static> Drop for Longer<T> { fn drop(&mut self) {} }
struct Special<T>(T); impl Drop for Special<u8> { fn drop(&mut self) {} }
struct Unbounded<T>(Copies<T>);
enum Concrete { One(Vec<Copies<String>>) }
struct InAClause<T>(T) where T: Takes<String>;
impl<T> Takes<u8> for Copies<T> {}
impl<T> Iterator for Copies<&T> { type Item = Copies<Vec<T>>; fn next(&mut self) -> Option<Self::Item> { None } }
trait Bodiless { fn give(&self) -> Copies<String>; }
fn a_parameter_is_no_type(_: &Copies<String>) {}
#[derive(Debug)] struct Pending(Pin<Box<dyn Future<Output = ()>>>);
#[derive(Clone)] enum Lent<'a, T> { Nothing, Uniquely(&'a mut T) }
#[derive(Eq)] struct NeverCompared;
