//! Random streams that are the same on every platform and at every thread count.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

pub type Random = ChaCha8Rng;

/// The stream of one candidate. It is keyed by a hash, so neighboring seeds share nothing.
pub fn stream(purpose: &str, seed: u64, depth: u32, index: u64) -> Random {
    let key = Sha256::new()
        .chain_update(purpose)
        .chain_update(seed.to_le_bytes())
        .chain_update(depth.to_le_bytes())
        .chain_update(index.to_le_bytes());
    Random::from_seed(key.finalize().into())
}
