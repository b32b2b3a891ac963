//@ edition: 2021
// `?` unwraps a recursive result, whose payload is then iterated.
pub fn path(depth: u8) -> Option<impl Iterator<Item = u8>> {
    //                           ^ hidden: IntoIter<u8>
    let above = path(depth.checked_sub(1)?)?;
    let steps: Vec<u8> = above.chain(Some(depth)).collect();
    Some(steps.into_iter())
}
