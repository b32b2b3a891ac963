pub struct Folder {
    pub bytes: u64,
    pub subfolders: Vec<Folder>,
}

// Only the old solver accepts this.
pub fn sizes(folder: &Folder) -> impl IntoIterator<Item = u64> {
    let mut all = vec![folder.bytes];
    for subfolder in &folder.subfolders {
        let below = sizes(subfolder);
        all.push(below.into_iter().sum());
    }
    all
}
