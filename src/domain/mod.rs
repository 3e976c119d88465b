//! A registered puzzle with its types erased, as the rest of the program sees it.

pub mod arrays;
pub mod cases;
pub mod check;
pub mod contest;
mod definition;
mod engine;
pub mod general;
pub mod generator;
mod instance;
mod model;
pub mod notation;
pub mod recipe;
mod registry;

pub use definition::{Description, Domain};
pub use engine::{Engine, Outlook, Upgrade};
pub use instance::Instance;
pub use model::{Model, Replay, State};
pub use registry::Registry;
