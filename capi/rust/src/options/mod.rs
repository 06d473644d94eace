//! Typed options. What is left unset has the library's default.
//!
//! ```
//! use textmill::options::{EncodeOptions, Padding};
//!
//! let options = EncodeOptions::new().max_length(128).padding(Padding::MaxLength);
//! assert_eq!(options.to_json(), r#"{"max_length":128,"padding":"max_length"}"#);
//! ```
//!
//! Options can also be read from JSON, or from a configuration file through serde. The call that
//! takes them checks their names and values.

use serde_json::Value;

use crate::Result;
use crate::handle::call;

/// Declares an enum for an option's choices.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`\"", $text, "\"`")] $variant,)*
        }

        impl From<$name> for serde_json::Value {
            fn from(choice: $name) -> Self {
                match choice {
                    $($name::$variant => $text.into(),)*
                }
            }
        }
    };
}

/// Declares a kind of options, with a method that sets each.
macro_rules! options {
    ($(#[$doc:meta])* $name:ident { $($(#[$help:meta])* $option:ident: $type:tt,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[must_use]
        pub struct $name(serde_json::Map<String, serde_json::Value>);

        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            /// Reads one JSON object, such as `{"threads": 2}`.
            pub fn from_json(json: &str) -> $crate::Result<Self> {
                serde_json::from_str(json)
                    .map_err(|error| $crate::Error::invalid(format!("options: {error}")))
            }

            /// The options that are set, as one JSON object.
            pub fn to_json(&self) -> String {
                serde_json::to_string(self).expect("JSON values can be written")
            }

            $(
                $(#[$help])*
                pub fn $option(mut self, value: parameter!($type)) -> Self {
                    let name = stringify!($option).trim_start_matches("r#");
                    self.0.insert(name.into(), json!($type, value));
                    self
                }
            )*
        }
    };
}

macro_rules! parameter {
    (string) => { impl Into<String> };
    (strings) => { impl IntoIterator<Item = impl Into<String>> };
    (string_pairs) => { impl IntoIterator<Item = (impl Into<String>, impl Into<String>)> };
    ($type:ty) => { $type };
}

macro_rules! json {
    (string, $value:ident) => {
        $value.into().into()
    };
    (strings, $value:ident) => {
        $value.into_iter().map(Into::into).collect()
    };
    (string_pairs, $value:ident) => {
        $value.into_iter().map(|(first, second)| vec![first.into(), second.into()]).collect()
    };
    (f64, $value:ident) => {
        $crate::options::number($value)
    };
    ($type:ty, $value:ident) => {
        $value.into()
    };
}

/// JSON has no NaN or infinity, and null would unset the option. As text, they are refused.
fn number(value: f64) -> Value {
    if value.is_finite() { value.into() } else { value.to_string().into() }
}

mod generated;
pub use generated::*;

/// Every option of the running library, with its type, default and help, as JSON.
pub fn schemas() -> Result<String> {
    call!(textmill_option_schemas())?.string()
}
