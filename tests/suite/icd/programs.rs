//! Building, linking, binaries and refusals.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use opencl_sys as cl;

use super::{ADD, Handle, Host, build};

fn binary(program: Handle) -> Vec<u8> {
    let mut bytes =
        vec![0; bytemuck::pod_read_unaligned(&query!(clGetProgramInfo(program, cl::CL_PROGRAM_BINARY_SIZES)))];
    let mut place = bytes.as_mut_ptr();
    ok!(clGetProgramInfo(program, cl::CL_PROGRAM_BINARIES, size_of::<usize>(), (&raw mut place).cast(), null_mut()));
    bytes
}

impl Host {
    fn load(&self, bytes: &[u8]) -> Result<Handle, i32> {
        create!(clCreateProgramWithBinary(self.context, 1, &self.device, &bytes.len(), &mut bytes.as_ptr(), null_mut()))
    }

    fn compile(&self, source: &CStr, options: &CStr) -> Handle {
        let header = self.source(c"typedef struct { int a, b; } pair; int sum(pair p); static int one() { return 1; }");
        let (program, mut name) = (self.source(source), c"pair.h".as_ptr());
        ok!(clCompileProgram(program, 0, null(), options.as_ptr(), 1, &header, &mut name, None, null_mut()));
        program
    }

    fn link(&self, inputs: &[Handle], options: &CStr) -> Result<Handle, i32> {
        let (count, inputs) = (inputs.len() as u32, inputs.as_ptr());
        create!(clLinkProgram(self.context, 0, null(), options.as_ptr(), count, inputs, None, null_mut()))
    }

    /// What a program's `add` makes of 1 and 10.
    fn eleven(&self, program: Handle) -> Vec<i32> {
        let data = self.buffer(&[1]);
        self.launch(create!(clCreateKernel(program, c"add".as_ptr())).unwrap(), 1, data, 10, &[]).unwrap();
        self.read(data)
    }
}

#[test]
fn a_binary_round_trips_and_a_damaged_one_is_refused() {
    let host = Host::new();
    let program = host.source(ADD);
    assert_eq!(build(program, c""), cl::CL_SUCCESS);
    let bytes = binary(program);
    let loaded = host.load(&bytes).unwrap();
    assert_eq!(build(loaded, c""), cl::CL_SUCCESS);
    assert_eq!(host.eleven(loaded), [11]);
    assert_eq!(host.load(&bytes[..bytes.len() - 1]), Err(cl::CL_INVALID_BINARY));
}

#[test]
fn objects_and_libraries_link_with_their_own_macros() {
    let host = Host::new();
    let helper = host.compile(c"#include \"pair.h\"\nint sum(pair p) { return p.a + p.b + N * one(); }", c"-DN=100");
    let source = c"#include \"pair.h\"
        kernel void add(global int *data, int amount) { *data = sum((pair){*data, amount}) - N * one(); }";
    let kernel = host.compile(source, c"-DN=99");
    let library = host.load(&binary(host.link(&[helper], c"-create-library").unwrap())).unwrap();
    assert_eq!(host.eleven(host.link(&[kernel, library], c"").unwrap()), [12]);
    assert_eq!(host.link(&[helper, library], c""), Err(cl::CL_LINK_PROGRAM_FAILURE));
}

#[test]
fn a_refused_kernel_leaves_the_others_usable() {
    let host = Host::new();
    let program = host.source(
        c"kernel void add(global int *data, int amount) { data[2 * get_global_id(0)] += amount; }
          kernel void scatter(global int *out, global int *where) { out[where[get_global_id(0)]] = 1; }",
    );
    assert_eq!(build(program, c"-fragcl-strict"), cl::CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"add".as_ptr())), Err(cl::CL_INVALID_KERNEL_DEFINITION));

    assert_eq!(build(program, c""), cl::CL_SUCCESS);
    assert_eq!(create!(clCreateKernel(program, c"scatter".as_ptr())), Err(cl::CL_INVALID_KERNEL_DEFINITION));
    for told in [host.log(program), host.messages.lock().unwrap().clone()] {
        assert!(told.contains("depends on data") && told.contains("program.cl:2:"), "{told}");
    }
    assert_eq!(host.eleven(program), [11]);
    assert_eq!(build(program, c""), cl::CL_INVALID_OPERATION, "it now has a kernel");
}

#[test]
fn a_failed_build_has_a_log() {
    let host = Host::new();
    let program = host.source(c"kernel void k() { missing(); }");
    assert_eq!(build(program, c"-O9"), cl::CL_INVALID_BUILD_OPTIONS);
    assert_eq!(build(program, c""), cl::CL_BUILD_PROGRAM_FAILURE);
    assert!(host.log(program).contains("`missing`"));
}

#[test]
fn arguments_describe_themselves() {
    let program = Host::new().source(c"kernel void k(constant float4 *weights) {}");
    assert_eq!(build(program, c"-cl-kernel-arg-info"), cl::CL_SUCCESS);
    let kernel = create!(clCreateKernel(program, c"k".as_ptr())).unwrap();
    let info = |name| query!(clGetKernelArgInfo(kernel, 0, name));
    assert_eq!(info(cl::CL_KERNEL_ARG_NAME), b"weights\0");
    assert_eq!(info(cl::CL_KERNEL_ARG_TYPE_NAME), b"float4*\0");
    assert_eq!(info(cl::CL_KERNEL_ARG_ADDRESS_QUALIFIER), cl::CL_KERNEL_ARG_ADDRESS_CONSTANT.to_ne_bytes());
    assert_eq!(info(cl::CL_KERNEL_ARG_TYPE_QUALIFIER), u64::from(cl::CL_KERNEL_ARG_TYPE_CONST).to_ne_bytes());
}
