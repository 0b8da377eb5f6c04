/* Vectors of LANES values, so that one piece of arithmetic serves every device: a CPU gets its SIMD
 * registers, and a GPU a few independent values in each work-item.
 *
 * Choose between values with `?:` on a comparison. It alone means the same for one lane as for many. */

/* Whether clang turns the kernel straight into a CPU's code, as in PoCL. Only then may a vector be longer
 * than OpenCL's 16 lanes: SPIR-V, which other drivers pass through, cannot hold one. */
#if !GPU && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define NATIVE_CPU 1
#else
#define NATIVE_CPU 0
#endif

/* A `const` parameter of such a function is known at compile time, and branches on it cost nothing. */
#if RUSTICL && !(LLVMPIPE && GPU)
/* Mesa inlines by itself. If LLVM does so first, it leaves pointer casts that keep every struct in memory.
 * But llvmpipe keeps large functions apart, and crashes on a barrier that is two calls deep. */
#define INLINE static
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#if !GPU && defined(__clang__)
/* Given a plain `unroll`, PoCL unrolls a function's loop by two before inlining shows it the count. */
#define UNROLLED_FOR(i, count) _Pragma("clang loop unroll(full)") for (int i = 0; i < (count); i++)
#else
#define UNROLLED_FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#endif
#define FOR_EACH_LANE(i) UNROLLED_FOR (i, LANES)

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#if LANES == 1
#define VECTOR(name) name
#else
#define VECTOR(name) JOIN(name, LANES)
#endif

typedef VECTOR(float) vfloat;
typedef VECTOR(int) vint;
typedef VECTOR(uint) vuint;
typedef VECTOR(ulong) vulong;

#define as_vfloat VECTOR(as_float)
#define as_vint VECTOR(as_int)
#define as_vuint VECTOR(as_uint)

/* PoCL's own conversions and comparisons work on a few lanes at a time. */
#if !GPU && LANES > 1 && defined(__clang__)
#define CONVERT(type, value) __builtin_convertvector(value, VECTOR(type))
#else
#define CONVERT(type, value) VECTOR(convert_##type)(value)
#endif
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* Lane `i` of a vector, or of an array of them laid end to end. */
#if RUSTICL && GPU
/* Mesa keeps a vector in memory if its lanes are reached through a pointer, so clang's subscript is used. */
#define IS_ARRAY(value) !__builtin_types_compatible_p(__typeof__(value), __typeof__((void)0, value))
#define IS_VECTOR_OF(type, value) \
    (sizeof(value) > sizeof(type) && __alignof__(__typeof__(value)) == sizeof(value))
#define LANES_IN(type, vector) (IS_VECTOR_OF(type, vector) ? sizeof(vector) / sizeof(type) : 2)
#define SUBSCRIPT(type, first, lanes, i) \
    ((type __attribute__((ext_vector_type(lanes))) *)(first))[(i) / (int)(lanes)][(i) % (int)(lanes)]
#define LANE_FROM(type, first, i)                                                                            \
    __builtin_choose_expr(IS_VECTOR_OF(type, *(first)), SUBSCRIPT(type, first, LANES_IN(type, *(first)), i), \
                          ((type *)(first))[i])
#define LANE(type, vectors, i) \
    LANE_FROM(type, __builtin_choose_expr(IS_ARRAY(vectors), vectors, &(vectors)), i)
#else
#define LANE(type, vectors, i) ((type *)&(vectors))[i]
#endif

INLINE vint lane_numbers(void)
{
    vint numbers;
    FOR_EACH_LANE (i)
        LANE(int, numbers, i) = i;
    return numbers;
}

/* NaN becomes `low`. */
INLINE vfloat limit(vfloat value, float low, float high)
{
#if GPU
    return fmin(fmax(value, low), high);
#else
    value = GREATER(value, (vfloat)low);
    return LESSER(value, (vfloat)high);
#endif
}

INLINE vint limit_int(vint value, int low, int high)
{
    value = GREATER(value, (vint)low);
    return LESSER(value, (vint)high);
}

/* fabs() is free on a GPU, but a function call on PoCL. */
INLINE vfloat absolute(vfloat value)
{
    return GPU ? fabs(value) : as_vfloat(as_vuint(value) & 0x7fffffffu);
}

/* Of a normal number. NVIDIA's is within one unit in the last place, and has no guards for tiny values. */
INLINE vfloat reciprocal_of(vfloat value)
{
#if NVIDIA_GENERATION
    FOR_EACH_LANE (i)
        asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(LANE(float, value, i)));
    return value;
#else
    return 1 / value;
#endif
}

INLINE bool any_negative(vint values)
{
#if !GPU && LANES == 16
    const ulong2 signs = as_ulong2(CONVERT(char, values < 0));
    return signs.x | signs.y;
#else
    int bits = 0;
    FOR_EACH_LANE (i)
        bits |= LANE(int, values, i);
    return bits < 0;
#endif
}

/* Adding this leaves a value within 2^22 rounded in the low bits, ties to even, which is several times
 * faster than a conversion. */
#define ROUNDING_BIAS 0x1.8p23f

INLINE vint round_to_int(vfloat value)
{
    return as_vint(value + ROUNDING_BIAS) - as_int(ROUNDING_BIAS);
}

/* For values within 2^31. */
INLINE vint floor_to_int(vfloat value)
{
#if GPU
    return JOIN(VECTOR(convert_int), _rtn)(value);
#else
    const vint whole = CONVERT(int, value);
    return CONVERT(float, whole) > value ? whole - 1 : whole;
#endif
}
