pub struct Offline;
fn fetch() -> Result<u8, Offline> {
    Err(Offline)
}

pub fn load() -> impl Future {
    async {
        let byte = fetch()?;
        Ok(byte)
    }
}
