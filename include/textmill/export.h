/* Marks what a shared build of textmill exports. Valid as C and as C++. */
#ifndef TEXTMILL_EXPORT_H_
#define TEXTMILL_EXPORT_H_

#define TEXTMILL_API __attribute__((visibility("default")))

#endif /* TEXTMILL_EXPORT_H_ */
