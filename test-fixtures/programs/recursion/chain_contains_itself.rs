//@ edition: 2021
// A tree walk chains its own result, so the iterator's type would be infinite.
pub fn descending(n: u8) -> impl Iterator<Item = u8> {
    //~ error[old] E0720: cannot resolve opaque type
    //~ error[next] E0275: overflow evaluating the requirement `impl Iterator<Item = u8> == _`
    std::iter::once(n).chain(descending(n - 1))
    //~ error[next] E0282: type annotations needed
    //~ error[next] E0275: overflow evaluating the requirement `<Chain<Once<u8>, Chain<Once<u8>, ...>> as IntoIterator>::IntoIter == _`
    //~ error[next] E0275: overflow evaluating the requirement `impl Iterator<Item = u8> == _`
}
