//@ edition: 2021
// The defining use fills a struct's field.
#![feature(type_alias_impl_trait)]

pub type Callback = impl Fn(u8) -> u8;
//                  ^ hidden: {closure@15:28}

pub struct Button {
    pub on_press: Callback,
}

impl Button {
    #[define_opaque(Callback)]
    pub fn new(step: u8) -> Self {
        Button { on_press: move |count| count + step }
    }

    pub fn press(&self) -> u8 {
        (self.on_press)(0)
    }
}
