pub mod atomic {
    #[derive(Clone, Copy, Debug, Eq, PartialEq)]
    pub enum Ordering { Relaxed, Release, Acquire, AcqRel, SeqCst }

    macro_rules! atomics {
        ($($name:ident $ty:ident: $($update:ident)*;)*) => {$(
            #[derive(Debug, Default)]
            pub struct $name($ty);

            impl $name {
                pub fn new(value: $ty) -> Self;
                pub fn load(&self, order: Ordering) -> $ty;
                pub fn store(&self, value: $ty, order: Ordering);
                $(pub fn $update(&self, value: $ty, order: Ordering) -> $ty;)*
            }
        )*};
    }

    atomics! {
        AtomicBool bool: fetch_and fetch_or swap;
        AtomicI32 i32: fetch_add fetch_sub swap;
        AtomicU32 u32: fetch_add fetch_sub swap;
        AtomicU64 u64: fetch_add fetch_sub swap;
        AtomicUsize usize: fetch_add fetch_sub swap;
    }
}
