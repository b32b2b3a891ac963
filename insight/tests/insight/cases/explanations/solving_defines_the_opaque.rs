trait Packed {}
impl Packed for Vec<u32> {}
fn pack<T: Packed>(parcel: T) -> T { parcel }

fn parcel(again: bool) -> impl Sized {
    if again { /*^*/pack(parcel(false)) } else { Vec::new() }
}
