//@ edition: 2021
// A macro writes a function, and a caller hides that function's opaque.
macro_rules! constant {
    ($name:ident = $value:expr) => {
        fn $name() -> impl Copy {
            //        ^ hidden: f32
            $value
        }
    };
}

constant!(gravity = 9.81f32);

pub fn constants() -> impl Copy {
    //                ^ hidden: Option<impl Copy>
    Some(gravity())
}
