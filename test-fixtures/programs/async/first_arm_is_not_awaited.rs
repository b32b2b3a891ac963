//@ edition: 2021
// rustc blames the second arm for differing from the first.
async fn flush() {}

pub async fn finish(is_dirty: bool) {
    match is_dirty {
        true => flush(),
        false => {}
        //~ error E0308: `match` arms have incompatible types
    }
}
