#ifdef PRIVATE
static constant bool __oclc_daz_opt __attribute__((used)) = 1;
#else
extern constant bool __oclc_daz_opt;

kernel void RUN(global int *p) { *p = __oclc_daz_opt; }
#endif
