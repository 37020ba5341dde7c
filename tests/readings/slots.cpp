// What compilers number differently. Compile with -std=c++26, or c++20 for the older ones.

struct A { A(int, A *) {} };
struct B {};
template <int> struct I {};
template <class...> struct L {};
template <class T, class U> void both(T, U, B *, B *) {}

// auto_ reads: auto_<int>(int, A*, B, A*, int)
template <class T> auto auto_(T, A *, B, A *, T) {}
template auto auto_<int>(int, A *, B, A *, int);

// closure_ reads: B*, B*)
inline auto closure_ = [](int) {};
extern "C" void use() { both(closure_, closure_, nullptr, nullptr); }

// Heir_ reads: (int, A*)
struct Heir_ : A { using A::A; };
Heir_ heir(1, nullptr);

// member_ reads: member_<Outer>(Outer::In::type, A*, B*, A*)
struct Outer { struct In { typedef int type; }; };
template <class T> void member_(typename T::In::type, A *, B *, A *) {}
template void member_<Outer>(int, A *, B *, A *);

// instance_ reads: (Box<int*>::In::type, Box<B>::Known::Inner, Box<int*>::In::type, A*, B*, A*)
template <class> struct Box : Outer { struct Known { struct Inner {}; }; };
template <class T>
void instance_(typename Box<T *>::In::type, Box<B>::Known::Inner, typename Box<T *>::In::type, A *, B *, A *) {}
template void instance_<int>(int, Box<B>::Known::Inner, int, A *, B *, A *);

#if __cpp_pack_indexing && (!defined __clang__ || __clang_major__ >= 23)
// index_ reads: index_<1, int, char>(B*, B*, int, char)
template <int N, class... T> T...[N] index_(B *, B *, T... t) { return t...[N]; }
char indexed = index_<1>(nullptr, nullptr, 1, (char)2);
#endif

#if __cpp_pack_indexing && defined __clang__ && __clang_major__ < 23
// bare_ reads: (int, char)[?] bare_<1, int, char>(A*, B*, A*, int, char)
template <int N, class... T> T...[N] bare_(A *, B *, A *, T... t) { return t...[N]; }
char bare = bare_<1>(nullptr, nullptr, nullptr, 1, (char)2);
// again_ reads: (L<int, Outer>, (int, Outer)[?]::In*, A*, B*, A*)
template <int N, class... T> void again_(L<T...>, typename T...[N]::In *, A *, B *, A *) {}
auto again = &again_<1, int, Outer>;
// outer_ reads: ((_SUBSTPACK_...)[?], A*, B*, A*)
// scope_ reads: ((_SUBSTPACK_...)[?]::In*, A*, B*, A*)
template <class... T> struct Pack {
    template <int N> static void scope_(typename T...[N]::In *, A *, B *, A *) {}
    template <int N> static void outer_(T...[N], A *, B *, A *) {}
};
auto outer = &Pack<int, char>::outer_<1>;
auto scope = &Pack<int, Outer>::scope_<1>;
#endif

#ifdef __clang__
// size_ reads: B*, B*)
void size_(void *const __attribute__((pass_object_size(0))), B *, B *) {}
// escape_ reads: , B*, B*)
void escape_(void (*)(__attribute__((noescape)) int *), B *, B *) {}
#endif

#ifdef __OBJC__
@protocol P
@end
// protocol_ reads: protocol_(id<P>, id<P>, B*, B*)
void protocol_(id<P>, id<P>, B *, B *) {}
#endif

#ifdef __ARM_FEATURE_SVE
// sve_ reads: sve_(__SVInt32_t, __SVInt32_t, B*, B*)
void sve_(__SVInt32_t, __SVInt32_t, B *, B *) {}
typedef __SVInt32_t Fixed __attribute__((arm_sve_vector_bits(512)));
// fixed_ reads: 512u>*, B*, B*)
void fixed_(Fixed, Fixed *, B *, B *) {}
#endif

#ifdef __MMA__
// quad_ reads: quad_(__vector_quad*, __vector_pair*, B*, B*)
void quad_(__vector_quad *, __vector_pair *, B *, B *) {}
#endif
