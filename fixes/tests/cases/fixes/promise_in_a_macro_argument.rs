// The trait stands in the arguments of a macro.
macro_rules! items { ($($item:item)*) => { $($item)* } }

items! {
    pub trait Source {
        fn read(&self) -> &impl Sized;
    }
}

pub fn share(source: &impl Source) -> impl Send {
    source.read()
}
