//@ edition: 2021
// A recursive call returning `impl IntoIterator` is turned into an iterator and summed before the hidden type is known.
pub struct Folder {
    pub bytes: u64,
    pub subfolders: Vec<Folder>,
}

pub fn sizes(folder: &Folder) -> impl IntoIterator<Item = u64> {
    //                           ^ hidden[old]: Vec<u64>
    let mut out = vec![folder.bytes];
    for sub in &folder.subfolders {
        let total: u64 = sizes(sub).into_iter().sum();
        //~ error[next] E0282: type annotations needed
        out.push(total);
    }
    out
}
