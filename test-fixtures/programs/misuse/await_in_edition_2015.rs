//@ edition: 2015
// Before edition 2018, `.await` reads a field.
pub fn first(numbers: Vec<u8>) {
    numbers.await;
    //~ error E0609: no field `await` on type `Vec<u8>`
}
