//@ edition: 2024
// The future holds the inner reference only.
pub fn width<'t>(line: &&'t (u8, u8)) -> Box<dyn Future<Output = u8> + 't> {
    let first = async move || line.0;
    Box::new(first())
}
