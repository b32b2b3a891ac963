//@ edition: 2021
// A recursive call that spells out the function's own lifetime is the defining use, and no second one.
#[allow(unconditional_recursion)]
pub fn cursor<'t: 't>() -> impl Sized + 't {
    //                     ^ hidden: *mut &'t u8
    let _: *mut &'t u8 = cursor::<'t>();
    loop {}
}
