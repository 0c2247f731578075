//! What every pass may need to know.

use crate::check::Checked;
use crate::diagnostic::{Diagnostic, ReportKind, Span};
use crate::profile::Profile;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub profile: &'a Profile,
    /// Where the kernel is, for a refusal that has no better place.
    pub span: Span,
    /// Whether infinities, NaN and the sign of zero must come out right.
    pub special_values: bool,
    /// Whether the driver may reassociate.
    pub fast_math: bool,
    /// Whether stores that are refused go to the host. Then so may those that the GPU would be slow at.
    pub has_fallback: bool,
}

impl<'a> Context<'a> {
    pub fn new(Checked { kernel, is_strict, .. }: &Checked, profile: &'a Profile) -> Self {
        let special_values = profile.numbers.special_values && !kernel.fast_math;
        Context { profile, span: kernel.span, special_values, fast_math: kernel.fast_math, has_fallback: !is_strict }
    }

    /// For work that only moves bytes.
    pub fn for_copying(profile: &'a Profile) -> Self {
        Context { profile, span: Span::default(), special_values: false, fast_math: true, has_fallback: false }
    }

    /// The refusal of a whole kernel that is too much for the device.
    pub fn too_much(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(ReportKind::Device, self.span, message)
    }
}
