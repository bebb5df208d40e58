-- CreateTable
CREATE TABLE "BillingKey" (
    "vendor" TEXT NOT NULL,
    "sealedKey" TEXT NOT NULL,
    "scope" TEXT,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "problem" TEXT,

    CONSTRAINT "BillingKey_pkey" PRIMARY KEY ("vendor")
);

-- CreateTable
CREATE TABLE "BilledDay" (
    "vendor" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "microUsd" BIGINT NOT NULL,

    CONSTRAINT "BilledDay_pkey" PRIMARY KEY ("vendor","day")
);

-- AddForeignKey
ALTER TABLE "BilledDay" ADD CONSTRAINT "BilledDay_vendor_fkey" FOREIGN KEY ("vendor") REFERENCES "BillingKey"("vendor") ON DELETE CASCADE ON UPDATE CASCADE;
