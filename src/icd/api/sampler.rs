//! Samplers.

use opencl_sys as cl;

use super::answer::Answer;
use crate::icd::handle::{Object, Shared};
use crate::icd::model::context::{Context, SamplerObject};
use crate::icd::{Result, require};
use crate::{AddressMode, Filter, Sampler};

fn address_code(mode: AddressMode) -> cl::cl_addressing_mode {
    match mode {
        AddressMode::None => cl::CL_ADDRESS_NONE,
        AddressMode::ClampToEdge => cl::CL_ADDRESS_CLAMP_TO_EDGE,
        AddressMode::Clamp => cl::CL_ADDRESS_CLAMP,
        AddressMode::Repeat => cl::CL_ADDRESS_REPEAT,
        AddressMode::MirroredRepeat => cl::CL_ADDRESS_MIRRORED_REPEAT,
    }
}

fn filter_code(filter: Filter) -> cl::cl_filter_mode {
    match filter {
        Filter::Nearest => cl::CL_FILTER_NEAREST,
        Filter::Linear => cl::CL_FILTER_LINEAR,
    }
}

pub fn create(
    context: Shared<Context>,
    normalized: cl::cl_bool,
    address: cl::cl_addressing_mode,
    filter: cl::cl_filter_mode,
) -> Result<Shared<SamplerObject>> {
    require(normalized <= cl::CL_TRUE, cl::CL_INVALID_VALUE)?;
    let sampler = Sampler {
        normalized: normalized == cl::CL_TRUE,
        address: *AddressMode::ALL.iter().find(|&&it| address_code(it) == address).ok_or(cl::CL_INVALID_VALUE)?,
        filter: *Filter::ALL.iter().find(|&&it| filter_code(it) == filter).ok_or(cl::CL_INVALID_VALUE)?,
    };
    Ok(Object::shared(SamplerObject { context, sampler }))
}

pub fn info(object: Shared<SamplerObject>, name: cl::cl_sampler_info) -> Result<Answer> {
    Ok(match name {
        cl::CL_SAMPLER_REFERENCE_COUNT => Answer::references(&object),
        cl::CL_SAMPLER_CONTEXT => Answer::handle(&object.context),
        cl::CL_SAMPLER_NORMALIZED_COORDS => Answer::flag(object.sampler.normalized),
        cl::CL_SAMPLER_ADDRESSING_MODE => Answer::of(address_code(object.sampler.address)),
        cl::CL_SAMPLER_FILTER_MODE => Answer::of(filter_code(object.sampler.filter)),
        _ => return Err(cl::CL_INVALID_VALUE),
    })
}
